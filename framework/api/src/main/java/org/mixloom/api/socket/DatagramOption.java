package org.mixloom.api.socket;

/** The options of a datagram socket, from Table 1 of the gMix paper. */
public enum DatagramOption {
    /** The service can answer. */
    DUPLEX,
    /** The service can tell which datagrams come from this socket. On packets, it otherwise cannot. */
    CONNECTION_BASED
}
