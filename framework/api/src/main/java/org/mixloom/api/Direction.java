package org.mixloom.api;

/** Which way a cell travels on its channel. Packets show no direction, so a mix sees them all as requests. */
public enum Direction {
    /** Away from the client. */
    REQUEST,
    /** Towards the client. */
    REPLY
}
