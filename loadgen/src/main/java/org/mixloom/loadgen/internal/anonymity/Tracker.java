package org.mixloom.loadgen.internal.anonymity;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.transport.Frame;

/** Puts what all taps see into one order of time. A null pool is that of a corrupt mix, which hides nothing. */
final class Tracker {
    private final LongSupplier clock;
    private final InFlight inFlight = new InFlight();
    private final History history = new History();
    private final EntropySample sample;
    private final FlowCorrelation attack;
    private boolean measuring;
    private boolean weightless;
    private boolean mixesSend;

    Tracker(AnonymitySettings settings, long seed, LongSupplier clock) {
        this.clock = clock;
        var random = new Random(seed);
        sample = new EntropySample(history, settings.sampleSize(), new Random(random.nextLong()));
        attack = new FlowCorrelation(settings.correlationWindow(), new Random(random.nextLong()));
    }

    synchronized void start() {
        measuring = true;
        attack.start(clock.getAsLong());
    }

    synchronized void stop() {
        if (measuring) {
            measuring = false;
            attack.stop(clock.getAsLong());
        }
    }

    synchronized void sent(int client, InFlight.Mark mark, Frame frame) {
        long now = clock.getAsLong();
        if (measuring) {
            attack.entered(client, now);
        }
        if (frame.type() == Frame.Type.DATA) {
            inFlight.put(mark, frame.bytes(), begin(client, now));
        }
    }

    synchronized void delivered(int client) {
        if (measuring) {
            attack.exited(client, clock.getAsLong());
        }
    }

    synchronized void returned(InFlight.Mark mark, byte[] bytes) {
        inFlight.take(mark, bytes);
    }

    synchronized @Nullable Trail arrived(InFlight.Mark mark, byte[] bytes) {
        return inFlight.take(mark, bytes);
    }

    synchronized Trail madeBy(int mix) {
        mixesSend = true;
        return begin(-1 - mix, clock.getAsLong());
    }

    synchronized void held(@Nullable PoolBelief pool, Trail trail) {
        if (pool != null && !weightless) {
            record(pool.enter(trail.source(), clock.getAsLong()));
        }
    }

    synchronized void forwarded(@Nullable PoolBelief pool, Trail trail, InFlight.Mark mark, byte[] bytes) {
        inFlight.put(mark, bytes, release(pool, trail));
    }

    synchronized void dropped(@Nullable PoolBelief pool, Trail trail) {
        release(pool, trail);
    }

    /** A message has left its last mix's pool. */
    synchronized void left(@Nullable PoolBelief pool, Trail trail) {
        History.Event source = release(pool, trail).source();
        if (measuring && trail.sender() >= 0) {
            attack.crossed(trail.enteredAt(), clock.getAsLong());
            sample.offer(source);
        }
    }

    /** Adds the figures and notes. Returns whether any mix sent messages of its own. */
    synchronized boolean finish(Map<String, Double> figures, List<String> notes) {
        stop();
        if (weightless) {
            notes.add("No entropy is reported, since the strategy states no usable release weights.");
        } else {
            sample.report(figures, notes);
        }
        attack.report(figures, notes);
        return mixesSend;
    }

    private Trail begin(int sender, long now) {
        var origin = new History.Origin(sender);
        record(origin);
        return new Trail(sender, now, origin);
    }

    private Trail release(@Nullable PoolBelief pool, Trail trail) {
        if (pool == null || weightless) {
            return trail;
        }
        History.Event release = pool.release(clock.getAsLong());
        if (release == null) {
            weightless = true;
            return trail;
        }
        record(release);
        return trail.after(release);
    }

    private void record(History.Event event) {
        if (weightless) {
            return;
        }
        if (history.isFull()) {
            sample.traceWaiting();
            history.forgetOlderHalf();
        }
        history.add(event);
    }
}
