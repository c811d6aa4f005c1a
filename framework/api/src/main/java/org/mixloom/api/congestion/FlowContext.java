package org.mixloom.api.congestion;

import org.mixloom.api.Context;

/**
 * What is known of one direction of a session. Its data is cut into segments, numbered from 0. Each sending of a segment
 * is a packet with a new number, so no acknowledgement is ambiguous. Times are in nanoseconds.
 */
public interface FlowContext extends Context {
    /** The smoothed round trip of RFC 6298. Before the first sample, a guess from the network's mixing delay. */
    long roundTrip();

    /** The mean of the latest acknowledgement's round trips. */
    long latestRoundTrip();

    /** The packets that are neither acknowledged nor taken for lost. */
    int inFlight();

    /** The lowest segment that is not known to have arrived. */
    long firstMissing();

    /** The number that the next new segment will get. */
    long nextSegment();

    /** What {@link LossRecovery#selective} says. Not for use while a plug-in is being created. */
    boolean selective();
}
