package org.mixloom.core.internal.padding;

import java.util.List;
import java.util.Optional;
import org.mixloom.api.Direction;
import org.mixloom.api.recoding.ChannelRecoding;
import org.mixloom.api.recoding.Recoding;
import org.mixloom.api.support.Alarm;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the user when a client's link carries less than the network pads. It only counts: what it finds changes nothing
 * that the client sends, so slowing a line draws no signal from it.
 */
public final class LineGauge {
    private static final Logger LOG = LoggerFactory.getLogger(LineGauge.class);
    private static final double MESSAGES_IN_A_TICK = 10;

    private final Scope scope;
    private final boolean padded;
    private final boolean channels;
    private final Shortfall up;
    private final Shortfall down;
    private final double tickSeconds;
    private final Alarm tick;
    private int flows;
    private long flowsSince;
    private long tickBegan;
    private double flowNanos;
    private volatile Optional<String> complaint = Optional.empty();

    public LineGauge(Scope scope, NetworkSettings network, Recoding<?> scheme) {
        this.scope = scope;
        PaddingRate rate = PaddingRate.of(network);
        padded = !rate.isZero();
        channels = scheme instanceof ChannelRecoding;
        up = new Shortfall(rate.requests(), scheme.size(Direction.REQUEST, 0));
        down = new Shortfall(rate.replies(), scheme.size(Direction.REPLY, 0));
        tickSeconds = Math.max(1, Math.max(secondsToFill(rate.requests()), secondsToFill(rate.replies())));
        tick = scope.alarm(this::judge);
    }

    /** On the lane: so many channels pad from now on, or for packets 1 while there is a link. */
    public void carries(int count) {
        if (!padded) {
            return;
        }
        long now = scope.now();
        flowNanos += (double) flows * (double) (now - flowsSince);
        flowsSince = now;
        flows = count;
        if (count > 0 && !tick.isSet()) {
            tickBegan = now;
            tick.setIn((long) (tickSeconds * 1e9));
        }
    }

    /** From any thread: the transport has taken these. */
    public void sent(List<Frame> frames) {
        if (padded) {
            up.passed(paddingIn(frames));
        }
    }

    /** From any thread. */
    public void received(List<Frame> frames) {
        if (padded) {
            down.passed(paddingIn(frames));
        }
    }

    /** From any thread: what to tell the user, while the line is too slow. */
    public Optional<String> complaint() {
        return complaint;
    }

    /** Channels pad with cells. Probes and closes pass in an outage too, which must not look like a slow line. */
    private int paddingIn(List<Frame> frames) {
        if (!channels) {
            return frames.size();
        }
        int cells = 0;
        for (Frame frame : frames) {
            cells += frame.type() == Frame.Type.DATA || frame.type() == Frame.Type.SET_UP ? 1 : 0;
        }
        return cells;
    }

    private static double secondsToFill(double rate) {
        return rate == 0 ? 0 : MESSAGES_IN_A_TICK / rate;
    }

    /** A tick counts for its planned length, so that a machine's sleep is not held against its line. */
    private void judge() {
        long length = Math.max(1, scope.now() - tickBegan);
        carries(flows);
        up.tick(tickSeconds, flowNanos / (double) length);
        down.tick(tickSeconds, flowNanos / (double) length);
        flowNanos = 0;
        Optional<String> now = down.verdict()
                .map(rates -> inWords("receives", rates))
                .or(() -> up.verdict().map(rates -> inWords("sends", rates)));
        if (now.isPresent() && complaint.isEmpty()) {
            scope.counters().count("line-too-slow", 1);
            LOG.warn(now.get());
        } else if (now.isEmpty() && complaint.isPresent()) {
            LOG.info("The line keeps up with the network's padding again");
        }
        complaint = now;
    }

    private static String inWords(String verb, Shortfall.Rates rates) {
        return "The line is too slow for this network, or a mix is overloaded: the client " + verb + " "
                + PaddingCost.inBits(rates.carried()) + " where the padding needs " + PaddingCost.inBits(rates.needed())
                + ". Connections will lag or break. Use a faster line, or a network that pads less.";
    }
}
