package org.mixloom.recoding.internal.sphinx;

/** What one hop finds in a packet. */
@SuppressWarnings("ArrayRecordComponent") // Moved, never compared.
public sealed interface Unwrapped {
    /** 259 or 260. */
    int version();

    /**
     * A packet to send on.
     *
     * @param delayNanos unsigned on the wire, so it may be negative here
     */
    record Forward(int version, byte[] nextAddress, long delayNanos, byte[] packet) implements Unwrapped {}

    /**
     * A packet that ends here.
     *
     * @param payload still padded and unchecked, and in a reply of version 260 still encrypted
     */
    record Final(int version, byte[] destination, byte[] identifier, byte[] payload) implements Unwrapped {}
}
