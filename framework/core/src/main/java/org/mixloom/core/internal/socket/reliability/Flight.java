package org.mixloom.core.internal.socket.reliability;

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

/** A sender's books: the segments that have not arrived, the transmissions that carry them, and those to send again. */
final class Flight {
    private static final int LOSSES_REMEMBERED = 1024;

    // These outlast the missing segments, and so are not charged: the budget would evict an idle session for them.
    private static final int LOSSES_OF_AN_IDLE_SESSION = 8;
    private static final int BYTES_OF_A_LOSS = 2 * LayerQueue.ITEM_OVERHEAD;

    /** Frames, kept until they are known to have arrived. */
    static final class Segment {
        final long number;
        final byte[] frames;
        final long firstSentAt;
        final List<Transmission> inFlight = new ArrayList<>(1);

        Segment(long number, byte[] frames, long firstSentAt) {
            this.number = number;
            this.frames = frames;
            this.firstSentAt = firstSentAt;
        }
    }

    /** One sending of a segment. */
    static final class Transmission implements SentPacket {
        final long number;
        private final long segment;
        private final long sentAt;
        private final boolean lastWaiting;
        private int overtaken;
        private long arrivalsWhenLost;

        Transmission(long number, long segment, long sentAt, boolean lastWaiting) {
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
    private final Map<Long, Transmission> inFlight = new LinkedHashMap<>(2);
    private final Map<Long, Transmission> lost = new LinkedHashMap<>(1);
    private final LongSortedSet toResend = new LongRBTreeSet();
    private long firstMissing;
    private long nextSegment;
    private long nextTransmission;
    private long arrivals;
    private long waited;
    private long chargedForLosses;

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

    long nextTransmission() {
        return nextTransmission;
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

    Transmission send(Segment segment, long now, boolean lastWaiting) {
        var transmission = new Transmission(nextTransmission++, segment.number, now, lastWaiting);
        toResend.remove(segment.number);
        segment.inFlight.add(transmission);
        inFlight.put(transmission.number, transmission);
        return transmission;
    }

    List<SentPacket> overtaken() {
        var overtaken = new ArrayList<SentPacket>();
        for (Transmission transmission : inFlight.values()) {
            if (transmission.overtaken == 0) {
                break;
            }
            overtaken.add(transmission);
        }
        return overtaken;
    }

    List<Transmission> all() {
        return List.copyOf(inFlight.values());
    }

    List<Transmission> carryingFirstMissing() {
        Segment segment = missing.get(firstMissing);
        return segment == null ? List.of() : List.copyOf(segment.inFlight);
    }

    void resendFirstMissing() {
        if (missing.containsKey(firstMissing)) {
            toResend.add(firstMissing);
        }
    }

    /** Returns whether the transmission was in flight. */
    boolean lose(Transmission transmission) {
        if (!inFlight.remove(transmission.number, transmission)) {
            return false;
        }
        transmission.arrivalsWhenLost = arrivals;
        lost.put(transmission.number, transmission);
        boundLosses();
        Segment segment = Objects.requireNonNull(missing.get(transmission.segment));
        segment.inFlight.remove(transmission);
        if (segment.inFlight.isEmpty()) {
            toResend.add(segment.number);
        }
        return true;
    }

    /** Enters an acknowledgement, tells the recovery of late transmissions, and returns the news if there is any. */
    @Nullable
    Delivery acknowledge(Acknowledgement news, long now, LossRecovery recovery) {
        int missingBefore = missing.size();
        long firstMissingBefore = firstMissing;
        List<Transmission> arrived = takeArrived(news.transmissions(), recovery);
        long total = 0;
        long shortest = Long.MAX_VALUE;
        boolean lastWaiting = false;
        for (Transmission transmission : arrived) {
            long took = Math.max(1, now - transmission.sentAt);
            total += took;
            shortest = Math.min(shortest, took);
            lastWaiting |= transmission.lastWaiting;
        }
        overtake(arrived);
        arrived.forEach(transmission -> forget(transmission.segment, now));
        // Only the peer's own word moves this, since it bounds what the peer must keep.
        for (; firstMissing < news.firstMissing(); firstMissing++) {
            forget(firstMissing, now);
        }
        boundLosses();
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

    private void boundLosses() {
        while (lost.size() > (missing.isEmpty() ? LOSSES_OF_AN_IDLE_SESSION : LOSSES_REMEMBERED)) {
            lost.remove(lost.keySet().iterator().next());
        }
        long due = (long) BYTES_OF_A_LOSS * Math.max(0, lost.size() - LOSSES_OF_AN_IDLE_SESSION);
        if (due > chargedForLosses) {
            account.add(due - chargedForLosses);
        } else if (due < chargedForLosses) {
            account.remove(chargedForLosses - due);
        }
        chargedForLosses = due;
    }

    private List<Transmission> takeArrived(LongList numbers, LossRecovery recovery) {
        var arrived = new ArrayList<Transmission>();
        for (int i = 0; i < numbers.size(); i++) {
            Transmission transmission = inFlight.remove(numbers.getLong(i));
            boolean takenForLost = transmission == null;
            if (transmission == null) {
                transmission = lost.remove(numbers.getLong(i));
                if (transmission == null) {
                    continue;
                }
                transmission.overtaken += (int) Math.min(1 << 20, arrivals - transmission.arrivalsWhenLost);
            }
            arrived.add(transmission);
            if (takenForLost || transmission.overtaken > 0) {
                recovery.arrivedLate(transmission, takenForLost);
            }
        }
        arrivals += arrived.size();
        return arrived;
    }

    /** Both lists rise, so one pass tells each transmission in flight how many of the arrivals left after it. */
    private void overtake(List<Transmission> arrived) {
        int earlier = 0;
        for (Transmission transmission : inFlight.values()) {
            while (earlier < arrived.size() && arrived.get(earlier).number < transmission.number) {
                earlier++;
            }
            if (earlier == arrived.size()) {
                return;
            }
            transmission.overtaken += arrived.size() - earlier;
        }
    }

    private void forget(long number, long now) {
        Segment segment = missing.remove(number);
        if (segment != null) {
            segment.inFlight.forEach(transmission -> inFlight.remove(transmission.number));
            toResend.remove(number);
            waited += segment.frames.length > 0 ? now - segment.firstSentAt : 0;
            account.remove(segment.frames.length + LayerQueue.ITEM_OVERHEAD);
        }
    }
}
