package org.mixloom.api.load;

import org.mixloom.api.Context;
import org.mixloom.api.socket.DatagramSocket;

/** What a {@link Load} can ask and do. */
public interface LoadContext extends Context {
    /** The largest message or reply. */
    int MAX_BYTES = DatagramSocket.MAX_BYTES;

    /** This client's index in its group, from 0. */
    int client();

    /** The size of a message that fills exactly one cell or packet. */
    int packetSize();

    /** Whether the socket has taken every message so far. If not, {@link Load#onRoom} will follow. */
    boolean hasRoom();

    /**
     * Sends a message to the sink at the last mix. It waits in the generator while the socket is full.
     *
     * @param size from 1 to {@link #MAX_BYTES}
     * @param replySize what the sink answers with, or 0 for no answer
     * @param due when it was meant to leave, on the scale of {@link #now}. Its latency counts from then, so that a slow
     *     system cannot hide its delay by holding the generator up.
     */
    void send(int size, int replySize, long due);
}
