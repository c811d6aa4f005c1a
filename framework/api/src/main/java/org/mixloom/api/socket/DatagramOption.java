package org.mixloom.api.socket;

/** The options of a datagram socket, from Table 1 of the gMix paper. Layer 4 supplies what the layers below lack. */
public enum DatagramOption {
    /** The service can answer. */
    DUPLEX,
    /** The service can tell which datagrams come from this socket. On packets, it otherwise cannot. */
    CONNECTION_BASED,
    /**
     * Each datagram arrives exactly once, or the socket is closed with a cause. Needs a network that carries replies, also
     * without {@link #DUPLEX}.
     */
    RELIABLE,
    /**
     * No datagram arrives after one that was sent later. Without {@link #RELIABLE}, a missing one is awaited for a few
     * mixing delays and then skipped. On packets without {@link #CONNECTION_BASED}, each datagram leaves only when the
     * one before has been acknowledged, which needs a network that carries replies.
     */
    ORDER_PRESERVING
}
