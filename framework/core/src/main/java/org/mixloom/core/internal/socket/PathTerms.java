package org.mixloom.core.internal.socket;

import java.time.Duration;
import org.mixloom.api.Capability;
import org.mixloom.core.internal.settings.NetworkSettings;

/**
 * What both ends know of the path before a packet has crossed it. Times are in nanoseconds.
 *
 * @param channels whether the layers below keep channels, rather than carry single packets
 * @param window the most cells of a session that may be on their way or wait for a gap to fill
 * @param mixingDelay at one mix
 */
public record PathTerms(
        boolean orderedAndReliable,
        boolean channels,
        int window,
        long mixingDelay,
        boolean forwardsAtOnce,
        int hops,
        long giveUpAfter) {
    private static final long SHORTEST_HOLD = Duration.ofMillis(20).toNanos();

    static PathTerms of(NetworkSettings network, int cellSize) {
        long delay = network.mixingDelay().toNanos();
        return new PathTerms(
                network.orderedAndReliable(),
                network.recoding().has(Capability.CONNECTION_BASED),
                (int) Math.max(4, network.channelWindow().bytes() / cellSize),
                delay,
                network.forwardsAtOnce(),
                network.routeLength(),
                network.resending().giveUpAfter().toNanos() + 40L * network.routeLength() * delay);
    }

    /** The longest that a receiver waits in order to acknowledge several packets together. */
    long acknowledgementDelay() {
        return Math.max(SHORTEST_HOLD, mixingDelay / 2);
    }

    /** By how much one packet may trail another that left with it. */
    long reordering() {
        return SHORTEST_HOLD + (4L + 2L * hops) * mixingDelay;
    }
}
