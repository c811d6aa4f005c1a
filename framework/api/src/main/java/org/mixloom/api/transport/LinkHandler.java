package org.mixloom.api.transport;

import java.util.List;

/**
 * The framework's end of a link. The transport calls {@link #opened} first. Calls of one method never overlap, but one
 * thread may be in {@link #received} while another is in {@link #poll}. None of them blocks.
 */
public interface LinkHandler {
    /** The link is ready in both directions. */
    void opened(Link link);

    /**
     * Takes all of these frames. The list stays the caller's; the frames and their bytes do not.
     *
     * @return false to push back: the link stops reading until {@link Link#resumeReading}, goes on sending, and does not
     *     hold the silence against the peer. Frames that it has already read may still follow.
     */
    boolean received(List<Frame> frames);

    /** The next frames to send, of about that many bytes in all but at least one, or none if none is waiting. */
    List<Frame> poll(int maxBytes);

    /**
     * The link has ended, or never opened. Called once, and nothing is received after it.
     *
     * @param cause a short phrase for the log, without the peer's address
     */
    void closed(String cause);
}
