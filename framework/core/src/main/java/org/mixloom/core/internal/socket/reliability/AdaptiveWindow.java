package org.mixloom.core.internal.socket.reliability;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongSupplier;
import org.mixloom.core.internal.queue.MemoryBudget;
import org.mixloom.core.internal.socket.frame.PathTerms;

/**
 * A window that follows the path, up and down: what passes in the shortest round trip, and a short queue. Nothing is lost
 * on an ordered channel, so delay is the only signal, as in FAST TCP (Wei et al., 2006) and Tor's proposal 324. Only the
 * best round trips of a round count, so that jitter is not taken for a queue.
 *
 * <p>The shortest round trip expires, since a path can get longer. To measure it anew the queue must be empty, which one
 * channel cannot bring about while others fill it. So all senders cut their windows when the {@link DrainClock} says so.
 */
final class AdaptiveWindow implements SendWindow {
    private static final long TARGET_QUEUE = Duration.ofMillis(15).toNanos();
    private static final int INITIAL_BYTES = 64 << 10;
    // Fewer large cells, or a few channels would keep a queue on a slow link that no drain can empty.
    private static final int SMALLEST_CELLS = 4;
    private static final int SMALLEST_BYTES = 16 << 10;
    private static final double GROWTH = 1.25;
    private static final double KEPT_WHILE_DRAINING = 0.7;
    private static final double MUCH_SHORTER = 0.85;
    // A link's own TCP starts slowly, which looks like a queue for a round or two.
    private static final int FLAT_ROUNDS_TO_END_START = 2;
    private static final int REQUESTS_A_WINDOW = 16;
    // With fewer, the burst that each credit releases would look like a queue, and hold the window down.
    private static final int FEWEST_REQUESTS_A_WINDOW = 8;
    // On a short, fast path, credit that came more often would only cost wake-ups.
    private static final long BETWEEN_REQUESTS = Duration.ofMillis(4).toNanos();
    private static final int BYTES_FOR_A_BYTE_OF_CREDIT = 12;
    private static final int LONGEST_BURST_BYTES = 32 << 10;
    private static final int ALWAYS_ALLOWED_BYTES = 1 << 20;
    private static final int WINDOWS_IN_THE_BUDGET = 12;

    private static final int KEPT_AFTER_A_PAUSE_BYTES = 1 << 20;
    private static final long PAUSE = Duration.ofSeconds(1).toNanos();

    /** A cell that asked for its credit at once, and so times a round trip. */
    private record Request(long cell, long inFlight, long sentAt) {}

    /** It lasts until the first cell that was sent in it has its credit back. Rates are cells a nanosecond. */
    private static final class Round {
        final long endsAfter;
        long shortest = Long.MAX_VALUE;
        double bestRate;
        boolean filled;

        Round(long endsAfter) {
            this.endsAfter = endsAfter;
        }
    }

    private final LongSupplier clock;
    private final DrainClock drains;
    private final MemoryBudget budget;
    private final double cellsAKibibyte;
    private final int smallest;
    private final int initial;
    private final int longestBurst;
    private final int worthAnAnswer;
    private final int largest;
    private final int keptAfterAPause;
    private final Queue<Request> requests = new ArrayDeque<>(0);

    private double limit;
    private Round round = new Round(0);
    private Round previous = round;
    private long lastRequest;
    private long lastCredited;
    private long lastAnswerAt;
    private long lastBusyAt;
    private long shortest = Long.MAX_VALUE;
    private double rateToBeat;
    private int flatRounds;
    private boolean oddPeriod;
    private boolean draining;
    private long shortestBeforeDrain;
    // The window before the last drain, while it grows back to that.
    private double refillTo;

    AdaptiveWindow(LongSupplier clock, DrainClock drains, MemoryBudget budget, PathTerms path) {
        this.clock = clock;
        this.drains = drains;
        this.budget = budget;
        long affordable = Math.max(ALWAYS_ALLOWED_BYTES, budget.limit() / WINDOWS_IN_THE_BUDGET);
        smallest = Math.max(2, Math.min(SMALLEST_CELLS, SMALLEST_BYTES / path.cellSize()));
        largest = (int) Math.min(path.window(), Math.max(smallest, affordable / path.cellSize()));
        initial = Math.min(largest, Math.max(smallest, INITIAL_BYTES / path.cellSize()));
        keptAfterAPause = Math.max(initial, KEPT_AFTER_A_PAUSE_BYTES / path.cellSize());
        cellsAKibibyte = 1024.0 / path.cellSize();
        longestBurst = LONGEST_BURST_BYTES / path.cellSize();
        // Credit takes a whole cell of the peer's size, which must not fill the way back or a mix's cap.
        worthAnAnswer = BYTES_FOR_A_BYTE_OF_CREDIT * path.peerCellSize() / path.cellSize();
        limit = initial;
    }

    /** Without a request under way no credit may ever come, so one more cell can always leave to make one. */
    @Override
    public boolean allowsMore(long inFlight) {
        return inFlight < limit || (requests.isEmpty() && inFlight < largest);
    }

    @Override
    public boolean sent(long sent, long credited) {
        forgetIfUnused(sent, credited);
        boolean full = sent - credited >= limit;
        round.filled |= full;
        if (sent - lastRequest < cellsARequest() && !(full && requests.isEmpty())) {
            return false;
        }
        lastRequest = sent;
        requests.add(new Request(sent, sent - credited, clock.getAsLong()));
        return true;
    }

    /** The path may have become slow during a pause, and would then need seconds for a large window (compare RFC 7661). */
    private void forgetIfUnused(long sent, long credited) {
        long now = clock.getAsLong();
        if (limit <= keptAfterAPause || sent - credited > keptAfterAPause) {
            lastBusyAt = now;
        } else if (now - lastBusyAt - PAUSE > shortest) {
            limit = keptAfterAPause;
            refillTo = 0;
            rateToBeat = 0;
            flatRounds = 0;
            draining = false;
            round = new Round(sent);
            previous = round;
        }
    }

    @Override
    public void credited(long sent, long credited) {
        Request answered = null;
        while (!requests.isEmpty() && requests.element().cell() <= credited) {
            answered = requests.remove();
        }
        if (answered == null) {
            return;
        }
        long now = clock.getAsLong();
        long roundTrip = Math.max(1, now - answered.sentAt());
        boolean periodEnded = oddPeriod != drains.isOdd();
        oddPeriod ^= periodEnded;
        // After a pause the channel has no queue of its own to drain.
        boolean paused = lastCredited == 0 || answered.sentAt() - lastAnswerAt > roundTrip;
        shortest = periodEnded && paused ? roundTrip : Math.min(shortest, roundTrip);
        round.shortest = Math.min(round.shortest, roundTrip);
        round.bestRate = Math.max(round.bestRate, (double) answered.inFlight() / (double) roundTrip);

        double returned = (double) (credited - lastCredited);
        if (budget.isShort()) {
            resize(limit - returned / 2, false);
        } else if (!draining && limit < refillTo) {
            resize(Math.min(refillTo, limit + returned / 2), isFilled());
        } else if (isFilled() && !draining && roundTrip - shortest < targetQueue() / 2) {
            resize(limit + returned * (isStarting() ? 1 : GROWTH - 1), true);
        }
        lastCredited = credited;
        lastAnswerAt = now;

        if (periodEnded && !paused) {
            drain(sent, limit);
        } else if (answered.cell() > round.endsAfter && draining) {
            endDrain(sent);
        } else if (answered.cell() > round.endsAfter) {
            endRound();
            beginRound(sent);
        }
    }

    private void drain(long sent, double mostAfterwards) {
        refillTo = Math.min(mostAfterwards, rate() * (double) (shortest + targetQueue()));
        shortestBeforeDrain = shortest;
        resize(KEPT_WHILE_DRAINING * Math.min(limit, rate() * (double) shortest), isFilled());
        draining = true;
        beginRound(sent + (long) limit / 2);
    }

    /** A channel that began behind a queue took it for a part of its path, and drains for as long as that shows. */
    private void endDrain(long sent) {
        shortest = round.shortest;
        if (shortest < MUCH_SHORTER * (double) shortestBeforeDrain) {
            drain(sent, refillTo);
        } else {
            draining = false;
            beginRound(sent);
        }
    }

    private void endRound() {
        if (refillTo > 0) {
            // This round timed cells of the smaller window, which say nothing of the path's rate.
            refillTo = 0;
            return;
        }
        boolean queueStands = round.shortest - shortest >= targetQueue() / 2;
        if (round.bestRate > GROWTH * rateToBeat && isStarting()) {
            rateToBeat = round.bestRate;
            flatRounds = 0;
        } else if (queueStands && isFilled() && isStarting()) {
            flatRounds++;
        }
        double fitting = (isStarting() ? rate() : round.bestRate) * (double) (shortest + targetQueue());
        // The extra is a larger share of a small window, which evens out channels that share a link.
        double extra = cellsAKibibyte + Math.sqrt(fitting * cellsAKibibyte) / 2;
        double wanted = isStarting() && isFilled() ? 2 * fitting : Math.min(GROWTH * limit + 1, fitting + extra);
        resize(queueStands ? wanted : Math.max(limit, wanted), isFilled());
    }

    private void beginRound(long endsAfter) {
        previous = round;
        round = new Round(endsAfter);
    }

    /** A sender with little to send learns nothing of the path's rate, and so is only taken back to where it began. */
    private void resize(double wanted, boolean filled) {
        double most = !filled ? limit : budget.isTight() ? Math.max(limit, initial) : largest;
        limit = Math.max(filled ? smallest : Math.min(limit, initial), Math.min(most, wanted));
    }

    /** The window doubles in each round trip until the rate has stopped following it. */
    private boolean isStarting() {
        return flatRounds < FLAT_ROUNDS_TO_END_START;
    }

    private double rate() {
        return Math.max(round.bestRate, previous.bestRate);
    }

    private boolean isFilled() {
        return round.filled || previous.filled;
    }

    /** A burst makes a queue of its own, which on a long path is no sign that the path is full. */
    private long targetQueue() {
        return Math.max(TARGET_QUEUE, shortest / 10);
    }

    private double cellsARequest() {
        double brief = shortest == Long.MAX_VALUE ? 0 : limit * BETWEEN_REQUESTS / (double) (shortest + TARGET_QUEUE);
        double fewest = Math.max(2, Math.min(limit / FEWEST_REQUESTS_A_WINDOW, worthAnAnswer));
        return Math.max(Math.max(fewest, brief), Math.min(longestBurst, limit / REQUESTS_A_WINDOW));
    }
}
