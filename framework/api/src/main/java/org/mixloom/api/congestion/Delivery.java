package org.mixloom.api.congestion;

/**
 * The news in one acknowledgement. Round trips are in nanoseconds and include the time that the peer held it back.
 *
 * @param segments how many segments have newly arrived, in any order
 * @param advanced how far {@link FlowContext#firstMissing} has moved
 * @param meanRoundTrip over the packets that it names for the first time
 * @param shortestRoundTrip of those packets
 * @param limitedByApplication whether one of them left when nothing else was waiting, so that it says little of the path
 */
public record Delivery(
        int segments, int advanced, long meanRoundTrip, long shortestRoundTrip, boolean limitedByApplication) {}
