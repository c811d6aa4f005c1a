package org.mixloom.service.internal.rendezvous;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.mixloom.api.Context;
import org.mixloom.api.Timer;
import org.mixloom.api.support.RateLimiter;

/** Runs costly tasks at a limited rate. Their owners take turns, so one with many delays another by a single task. */
final class Turns<O> {
    private final Context context;
    private final RateLimiter rate;
    private final Map<O, Set<Runnable>> lines = new LinkedHashMap<>();
    private boolean scheduled;

    Turns(Context context, double perSecond, double burst) {
        this.context = context;
        rate = new RateLimiter(perSecond, burst, context.now());
    }

    /** The task never runs within this call. The caller bounds how many wait. */
    Timer take(O owner, Runnable task) {
        lines.computeIfAbsent(owner, unused -> new LinkedHashSet<>()).add(task);
        schedule();
        return () -> lines.computeIfPresent(owner, (unused, line) -> line.remove(task) && line.isEmpty() ? null : line);
    }

    private void schedule() {
        if (!scheduled && !lines.isEmpty()) {
            scheduled = true;
            context.schedule(rate.nanosUntil(1, context.now()), this::runNext);
        }
    }

    private void runNext() {
        scheduled = false;
        if (lines.isEmpty()) {
            return;
        }
        O owner = lines.keySet().iterator().next();
        Set<Runnable> line = Objects.requireNonNull(lines.remove(owner));
        Runnable task = line.iterator().next();
        line.remove(task);
        if (!line.isEmpty()) {
            lines.put(owner, line);
        }
        rate.take(1, context.now());
        schedule();
        task.run();
    }
}
