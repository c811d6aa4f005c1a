package org.mixloom.api.socket;

/** Hears what happens on a {@link DatagramSocket}. Calls come from one thread at a time and must not block. */
public interface DatagramHandler {
    /** A whole datagram, in an array that the handler now owns. */
    void onDatagram(byte[] datagram);

    /** There is room to send again. */
    default void onWritable() {}

    /** The socket was closed by something other than its own {@link DatagramSocket#close}. Nothing follows. */
    default void onClosed(ResetCause cause) {}
}
