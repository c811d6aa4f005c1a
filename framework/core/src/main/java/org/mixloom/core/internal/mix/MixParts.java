package org.mixloom.core.internal.mix;

import org.mixloom.api.Direction;
import org.mixloom.api.Message;
import org.mixloom.api.recoding.ChannelRecoding;
import org.mixloom.api.recoding.Recoding;
import org.mixloom.core.internal.driver.Counters;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.node.Environment;
import org.mixloom.core.internal.queue.LayerQueue;
import org.mixloom.core.internal.queue.MemoryBudget;
import org.mixloom.core.internal.settings.NetworkSettings;

/**
 * What the stages of one mix share. All of it may be used from any thread.
 *
 * @param ordered whether channels need every cell, in order, so that one loss ends a channel
 */
record MixParts(
        Environment env,
        Scope control,
        Recoding<?> scheme,
        boolean ordered,
        Placement placement,
        MemoryBudget budget,
        Intake intake,
        UserDatabase users) {
    NetworkSettings network() {
        return env.network();
    }

    Counters counters() {
        return env.counters();
    }

    boolean hasChannels() {
        return scheme instanceof ChannelRecoding;
    }

    /** The size of frames between this mix and the node before it. */
    int upstreamSize(Direction direction) {
        return scheme.size(direction, placement.position());
    }

    /** The size of frames between this mix and the one after it. */
    int downstreamSize(Direction direction) {
        return scheme.size(
                direction, Math.min(placement.position() + 1, network().routeLength() - 1));
    }

    /** What may wait for one channel. An honest sender stays within one window, plus the bytes that recoding adds. */
    long channelQueueLimit() {
        long cells = 2 * network().channelWindow().bytes() / scheme.payloadSize() + 16;
        return cells * (scheme.size(Direction.REPLY, 0) + LayerQueue.ITEM_OVERHEAD);
    }

    /** Counts a lost message, and ends its channel if that cannot go on without it. */
    void drop(Message message, String reason) {
        counters().drop(reason);
        Channel channel = Channel.of(message);
        if (channel != null && ordered) {
            intake.abort(channel);
        }
    }
}
