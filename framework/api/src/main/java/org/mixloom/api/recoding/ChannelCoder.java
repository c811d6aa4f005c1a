package org.mixloom.api.recoding;

import java.util.List;

/** The client's end of one channel. One thread uses it at a time. Arrays change owner in both directions. */
public interface ChannelCoder {
    /** The cells that set the channel up. They are sent once, before all others. */
    List<byte[]> setUp();

    /**
     * Wraps a payload for all hops.
     *
     * @throws RefusedException if the keys have been used as often as is safe, which ends the channel
     */
    byte[] wrap(byte[] payload) throws RefusedException;

    /**
     * Checks and removes every hop's layer from a reply.
     *
     * @throws RefusedException if the cell was changed or replayed; that ends a channel which needs its cells in order
     */
    byte[] unwrap(byte[] cell) throws RefusedException;
}
