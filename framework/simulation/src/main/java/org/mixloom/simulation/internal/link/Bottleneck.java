package org.mixloom.simulation.internal.link;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A queue and the bandwidth behind it. Departures follow from arrivals, so it needs no timer: each call first catches
 * up with the cross traffic and the departures since the last.
 */
final class Bottleneck {
    private record Queued(long leaves, int bytes) {}

    private final LinkModel model;
    private final QueueModel limits;
    private final RandomGenerator random;
    private final double nanosPerByte;
    private final double crossGap;
    private final Deque<Queued> queue = new ArrayDeque<>();
    private long queuedBytes;
    private long freeAt;
    private double nextCross;
    private double average;
    private int sinceDrop;

    /** Creates it. Times start at 0. */
    Bottleneck(LinkModel model, RandomGenerator random, long now) {
        this.model = model;
        this.random = random;
        limits = model.queue();
        nanosPerByte = 8000 / model.bandwidthMbit().orElse(Double.POSITIVE_INFINITY);
        crossGap = model.crossTrafficSize() * 8000 / model.crossTrafficMbit();
        nextCross = model.crossTrafficMbit() > 0 ? now + random.nextDouble() * crossGap : Double.POSITIVE_INFINITY;
    }

    /** Why the queue drops a frame that arrives now, or null if it takes it. */
    @Nullable
    String refusal(long now, int bytes) {
        catchUp(now);
        return judge(now, bytes);
    }

    /** When to ask again if the queue is full, and otherwise now. */
    long roomAt(long now) {
        catchUp(now);
        return limits.fill(queue.size(), queuedBytes) < 1
                ? now
                : queue.element().leaves();
    }

    /** Queues a frame, and returns when its last bit leaves. */
    long add(long now, int bytes) {
        if (nanosPerByte == 0) {
            return now;
        }
        freeAt = Math.max(freeAt, now) + Math.round(bytes * nanosPerByte);
        queue.add(new Queued(freeAt, bytes));
        queuedBytes += bytes;
        return freeAt;
    }

    private void catchUp(long now) {
        for (; nextCross <= now; nextCross += crossGap) {
            long time = (long) nextCross;
            depart(time);
            if (judge(time, model.crossTrafficSize()) == null) {
                add(time, model.crossTrafficSize());
            }
        }
        depart(now);
    }

    private void depart(long now) {
        while (!queue.isEmpty() && queue.element().leaves() <= now) {
            queuedBytes -= queue.remove().bytes();
        }
    }

    private @Nullable String judge(long now, int bytes) {
        if (nanosPerByte > 0 && limits.discipline() == QueueModel.Discipline.RED && dropsEarly(now, bytes)) {
            return "link-red";
        }
        return queue.isEmpty() || limits.fill(queue.size() + 1, queuedBytes + bytes) <= 1 ? null : "link-queue-full";
    }

    private boolean dropsEarly(long now, int bytes) {
        if (queue.isEmpty()) {
            // As if frames had kept finding the queue empty while the link was idle.
            average *= StrictMath.pow(1 - limits.weight(), (now - freeAt) / (bytes * nanosPerByte));
            freeAt = now;
        } else {
            average += limits.weight() * (limits.fill(queue.size(), queuedBytes) - average);
        }
        double excess = (average - limits.minThreshold()) / (limits.maxThreshold() - limits.minThreshold());
        double chance = limits.maxProbability() * excess;
        // The chance grows with each frame that passes, which spaces the drops evenly.
        boolean drop = excess >= 1 || (excess > 0 && random.nextDouble() * (1 - sinceDrop * chance) < chance);
        sinceDrop = drop || excess <= 0 ? 0 : sinceDrop + 1;
        return drop;
    }
}
