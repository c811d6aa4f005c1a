package org.mixloom.api.socket;

import java.util.Set;

/** One end of an exchange of datagrams. Any thread may use it. */
public interface DatagramSocket extends AutoCloseable {
    /** The largest datagram. One that does not fit a payload is split and rejoined, and unless it is reliable is lost if any part is. */
    int MAX_BYTES = 1 << 20;

    /**
     * Queues a datagram without blocking, and takes over the array.
     *
     * @return false, with nothing queued, if the socket is closed or its queue is full; in the second case
     *     {@link DatagramHandler#onWritable} will follow
     * @throws IllegalArgumentException if it is longer than {@link #MAX_BYTES}
     * @throws IllegalStateException at a service, if the client did not ask for replies
     */
    boolean send(byte[] datagram);

    /** The options that the client chose. */
    Set<DatagramOption> options();

    /** The longest datagram that travels in a single cell or packet. */
    int unsplitSize();

    /** Closes the socket once what is queued has left. */
    @Override
    void close();
}
