package org.mixloom.testkit.congestion;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.congestion.CongestionControl;
import org.mixloom.api.congestion.CongestionPlugin;
import org.mixloom.api.congestion.Delivery;
import org.mixloom.api.congestion.LossRecovery;
import org.mixloom.api.congestion.RecoveryContext;
import org.mixloom.api.congestion.RecoveryPlugin;
import org.mixloom.api.congestion.SentPacket;
import org.mixloom.testkit.strategy.VirtualContext;

/** One direction of a session, in which a test decides what is sent and what arrives. Three mixes delay 5 ms each. */
public final class ScriptedFlow extends VirtualContext implements RecoveryContext {
    /** The round trip that it reports. */
    public static final Duration ROUND_TRIP = Duration.ofMillis(100);

    private static final class Packet implements SentPacket {
        private final long segment;
        private final long sentAt;
        private final boolean alone;
        private int overtaken;

        Packet(long segment, long sentAt, boolean alone) {
            this.alone = alone;
            this.segment = segment;
            this.sentAt = sentAt;
        }

        @Override
        public long segment() {
            return segment;
        }

        @Override
        public long sentAt() {
            return sentAt;
        }

        @Override
        public int overtaken() {
            return overtaken;
        }
    }

    private final TreeMap<Long, Packet> missing = new TreeMap<>();
    private final Set<Long> lost = new TreeSet<>();
    private @Nullable CongestionControl control;
    private @Nullable LossRecovery recovery;
    private long nextSegment;
    private int probes;

    /** Creates a flow on which nothing has been sent. */
    public ScriptedFlow(long seed) {
        super(seed);
    }

    /** Creates the flow's congestion control. Without one, the flow is always in fast recovery while a loss is open. */
    public <S extends Record> CongestionControl use(CongestionPlugin<S> plugin, S settings) {
        control = plugin.create(settings, this);
        return control;
    }

    /** Creates the flow's recovery. */
    public <S extends Record> LossRecovery use(RecoveryPlugin<S> plugin, S settings) {
        recovery = plugin.create(settings, this);
        return recovery;
    }

    /** Sends that many new segments, and returns the number of the first. A single one is limited by the application. */
    public long send(int segments) {
        for (int i = 0; i < segments; i++, nextSegment++) {
            missing.put(nextSegment, new Packet(nextSegment, now(), segments == 1));
        }
        return nextSegment - segments;
    }

    /** Acknowledges a missing segment: its first packet has arrived, however late. */
    public void arrive(long segment) {
        Packet packet = Objects.requireNonNull(missing.get(segment), "the segment is not missing");
        if (recovery != null && (packet.overtaken > 0 || lost.contains(segment))) {
            recovery.arrivedLate(packet, lost.contains(segment));
        }
        acknowledge(packet, now() - packet.sentAt);
    }

    /** Acknowledges a missing segment: a resend of it has arrived. */
    public void repair(long segment) {
        acknowledge(Objects.requireNonNull(missing.get(segment), "the segment is not missing"), roundTrip());
    }

    /** Takes a missing segment for lost, as a recovery plug-in would. */
    public void lose(long segment) {
        lose(Objects.requireNonNull(missing.get(segment), "the segment is not missing"));
    }

    /** The missing segments that are taken for lost. */
    public List<Long> lost() {
        return List.copyOf(lost);
    }

    /** How often {@link #probe} was called. */
    public int probes() {
        return probes;
    }

    @Override
    public void lose(SentPacket packet) {
        if (lost.add(packet.segment()) && control != null) {
            control.lost(packet.segment());
        }
    }

    @Override
    public void loseFirstMissing() {
        missing.values().stream().limit(1).forEach(this::lose);
    }

    @Override
    public void loseAll() {
        lost.addAll(missing.keySet());
        if (control != null) {
            control.timedOut();
        }
    }

    @Override
    public void probe() {
        probes++;
    }

    @Override
    public void undoLoss(SentPacket packet) {
        if (control != null) {
            control.lossWasFalse(packet.segment());
        }
    }

    @Override
    public List<SentPacket> overtaken() {
        return missing.values().stream()
                .filter(packet -> packet.overtaken > 0 && !lost.contains(packet.segment))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    @Override
    public int arrivedBeyondGap() {
        return (int) (nextSegment - firstMissing()) - missing.size();
    }

    @Override
    public long mixingDelay() {
        return Duration.ofMillis(5).toNanos();
    }

    @Override
    public int hops() {
        return 3;
    }

    @Override
    public long acknowledgementDelay() {
        return Duration.ofMillis(20).toNanos();
    }

    @Override
    public boolean recovering() {
        return control == null ? !lost.isEmpty() : control.recovering();
    }

    @Override
    public long roundTrip() {
        return ROUND_TRIP.toNanos();
    }

    @Override
    public long latestRoundTrip() {
        return roundTrip();
    }

    @Override
    public int inFlight() {
        return missing.size() - lost.size();
    }

    @Override
    public long firstMissing() {
        return missing.isEmpty() ? nextSegment : missing.firstKey();
    }

    @Override
    public long nextSegment() {
        return nextSegment;
    }

    @Override
    public boolean selective() {
        return recovery == null || recovery.selective();
    }

    private void acknowledge(Packet packet, long took) {
        long before = firstMissing();
        missing.remove(packet.segment);
        lost.remove(packet.segment);
        missing.headMap(packet.segment).values().forEach(earlier -> earlier.overtaken++);
        var delivery =
                new Delivery(1, (int) (firstMissing() - before), Math.max(1, took), Math.max(1, took), packet.alone);
        if (control != null) {
            control.acknowledged(delivery);
        }
        if (recovery != null) {
            recovery.acknowledged(delivery);
        }
    }
}
