package org.mixloom.core.internal.socket;

import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.longs.LongRBTreeSet;
import it.unimi.dsi.fastutil.longs.LongSortedSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.congestion.Delivery;
import org.mixloom.api.congestion.LossRecovery;
import org.mixloom.api.congestion.SentPacket;
import org.mixloom.core.internal.queue.LayerQueue;
import org.mixloom.core.internal.queue.MemoryBudget;

/** A sender's books: the segments that have not arrived, the packets that carry them, and those to send again. */
final class Flight {
    private static final int LOSSES_REMEMBERED = 1024;

    /** Frames, kept until they are known to have arrived. */
    static final class Segment {
        final long number;
        final byte[] frames;
        final long firstSentAt;
        final List<Packet> inFlight = new ArrayList<>(1);

        Segment(long number, byte[] frames, long firstSentAt) {
            this.number = number;
            this.frames = frames;
            this.firstSentAt = firstSentAt;
        }
    }

    /** One sending of a segment. */
    static final class Packet implements SentPacket {
        final long number;
        private final long segment;
        private final long sentAt;
        private final boolean lastWaiting;
        private int overtaken;
        private long arrivalsWhenLost;

        Packet(long number, long segment, long sentAt, boolean lastWaiting) {
            this.number = number;
            this.segment = segment;
            this.sentAt = sentAt;
            this.lastWaiting = lastWaiting;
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

    private final MemoryBudget.Account account;
    private final RoundTrip roundTrip;
    // Not fastutil's maps: these would grow and shrink all the time, and JDK 17.0.15 can crash as it compiles their
    // rehash.
    private final Map<Long, Segment> missing = new HashMap<>(2);
    private final Map<Long, Packet> inFlight = new LinkedHashMap<>(2);
    private final Map<Long, Packet> lost = new LinkedHashMap<>(1);
    private final LongSortedSet toResend = new LongRBTreeSet();
    private long firstMissing;
    private long nextSegment;
    private long nextPacket;
    private long arrivals;
    private long waited;

    Flight(MemoryBudget.Account account, RoundTrip roundTrip) {
        this.account = account;
        this.roundTrip = roundTrip;
    }

    long firstMissing() {
        return firstMissing;
    }

    long nextSegment() {
        return nextSegment;
    }

    long nextPacket() {
        return nextPacket;
    }

    int inFlight() {
        return inFlight.size();
    }

    int arrivedBeyondGap() {
        return (int) (nextSegment - firstMissing) - missing.size();
    }

    boolean isMissing(Segment segment) {
        return missing.containsKey(segment.number);
    }

    @Nullable
    Segment nextToResend() {
        return toResend.isEmpty() ? null : missing.get(toResend.firstLong());
    }

    Segment add(byte[] frames, long now) {
        var segment = new Segment(nextSegment++, frames, now);
        missing.put(segment.number, segment);
        account.add(frames.length + LayerQueue.ITEM_OVERHEAD);
        return segment;
    }

    Packet send(Segment segment, long now, boolean lastWaiting) {
        var packet = new Packet(nextPacket++, segment.number, now, lastWaiting);
        toResend.remove(segment.number);
        segment.inFlight.add(packet);
        inFlight.put(packet.number, packet);
        return packet;
    }

    List<SentPacket> overtaken() {
        var overtaken = new ArrayList<SentPacket>();
        for (Packet packet : inFlight.values()) {
            if (packet.overtaken == 0) {
                break;
            }
            overtaken.add(packet);
        }
        return overtaken;
    }

    List<Packet> all() {
        return List.copyOf(inFlight.values());
    }

    List<Packet> carryingFirstMissing() {
        Segment segment = missing.get(firstMissing);
        return segment == null ? List.of() : List.copyOf(segment.inFlight);
    }

    void resendFirstMissing() {
        if (missing.containsKey(firstMissing)) {
            toResend.add(firstMissing);
        }
    }

    /** Returns whether the packet was in flight. */
    boolean lose(Packet packet) {
        if (!inFlight.remove(packet.number, packet)) {
            return false;
        }
        packet.arrivalsWhenLost = arrivals;
        lost.put(packet.number, packet);
        if (lost.size() > LOSSES_REMEMBERED) {
            lost.remove(lost.keySet().iterator().next());
        }
        Segment segment = Objects.requireNonNull(missing.get(packet.segment));
        segment.inFlight.remove(packet);
        if (segment.inFlight.isEmpty()) {
            toResend.add(segment.number);
        }
        return true;
    }

    /** Enters an acknowledgement, tells the recovery of late packets, and returns the news if there is any. */
    @Nullable
    Delivery acknowledge(Acknowledgement news, long now, LossRecovery recovery) {
        int missingBefore = missing.size();
        long firstMissingBefore = firstMissing;
        List<Packet> arrived = takeArrived(news.packets(), recovery);
        long total = 0;
        long shortest = Long.MAX_VALUE;
        boolean lastWaiting = false;
        for (Packet packet : arrived) {
            long took = Math.max(1, now - packet.sentAt);
            total += took;
            shortest = Math.min(shortest, took);
            lastWaiting |= packet.lastWaiting;
        }
        overtake(arrived);
        arrived.forEach(packet -> forget(packet.segment, now));
        // Only the peer's own word moves this, since it bounds what the peer must keep.
        for (; firstMissing < news.firstMissing(); firstMissing++) {
            forget(firstMissing, now);
        }
        if (!arrived.isEmpty()) {
            roundTrip.add(total / arrived.size());
        }
        if (missing.size() == missingBefore && firstMissing == firstMissingBefore) {
            return null;
        }
        return new Delivery(
                missingBefore - missing.size(),
                (int) (firstMissing - firstMissingBefore),
                roundTrip.latest(),
                Math.min(shortest, roundTrip.latest()),
                lastWaiting);
    }

    /** For the segments with data that have arrived since the last call, the sum of the times until that was known. */
    long takeWaited() {
        long sum = waited;
        waited = 0;
        return sum;
    }

    void close() {
        missing.clear();
        inFlight.clear();
        lost.clear();
        toResend.clear();
        account.close();
    }

    private List<Packet> takeArrived(LongList numbers, LossRecovery recovery) {
        var arrived = new ArrayList<Packet>();
        for (int i = 0; i < numbers.size(); i++) {
            Packet packet = inFlight.remove(numbers.getLong(i));
            boolean takenForLost = packet == null;
            if (packet == null) {
                packet = lost.remove(numbers.getLong(i));
                if (packet == null) {
                    continue;
                }
                packet.overtaken += (int) Math.min(1 << 20, arrivals - packet.arrivalsWhenLost);
            }
            arrived.add(packet);
            if (takenForLost || packet.overtaken > 0) {
                recovery.arrivedLate(packet, takenForLost);
            }
        }
        arrivals += arrived.size();
        return arrived;
    }

    /** Both lists rise, so one pass tells each packet in flight how many of the arrivals left after it. */
    private void overtake(List<Packet> arrived) {
        int earlier = 0;
        for (Packet packet : inFlight.values()) {
            while (earlier < arrived.size() && arrived.get(earlier).number < packet.number) {
                earlier++;
            }
            if (earlier == arrived.size()) {
                return;
            }
            packet.overtaken += arrived.size() - earlier;
        }
    }

    private void forget(long number, long now) {
        Segment segment = missing.remove(number);
        if (segment != null) {
            segment.inFlight.forEach(packet -> inFlight.remove(packet.number));
            toResend.remove(number);
            waited += segment.frames.length > 0 ? now - segment.firstSentAt : 0;
            account.remove(segment.frames.length + LayerQueue.ITEM_OVERHEAD);
        }
    }
}
