package org.mixloom.api.congestion;

import org.mixloom.api.Context;

/** One sending of a segment. */
public interface SentPacket {
    /** The segment that it carries. */
    long segment();

    /** When it left, by {@link Context#now}. */
    long sentAt();

    /** How many packets that left later have been acknowledged before it. */
    int overtaken();
}
