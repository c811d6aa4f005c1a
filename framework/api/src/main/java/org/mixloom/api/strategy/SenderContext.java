package org.mixloom.api.strategy;

import org.mixloom.api.Context;
import org.mixloom.api.Direction;

/** What a {@link Sender} can do. None of these methods calls the sender back. Its timers end with its channel. */
public interface SenderContext extends Context {
    /** What Layer 4 could send now, within its windows and while the layers below have room. */
    enum Backlog {
        /** Nothing. */
        EMPTY,
        /** Less than a payload, and more may follow. */
        PARTIAL,
        /** A full payload, flushed data or a control frame. */
        READY
    }

    /** {@link Direction#REQUEST} at a client, {@link Direction#REPLY} at the last mix. */
    Direction direction();

    /** What could be sent now. */
    Backlog backlog();

    /** Sends one payload, full or not. Returns false, and sends nothing, if the backlog is empty. */
    boolean send();

    /**
     * Sends padding that no mix before the last can tell from data: an empty cell, or a packet that a random last hop
     * discards. It needs no credit, and is skipped only while the layers below have no room.
     */
    void dummy();

    /** Sends a packet that comes back to this client, whose return is counted. Without reply blocks, a {@link #dummy}. */
    void loop();
}
