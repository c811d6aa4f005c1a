package org.mixloom.simulation.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Timer;

/** Virtual time, and the one queue of events that everything in a simulation runs from. */
public final class VirtualClock {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final Queue<Runnable> dueNow = new ArrayDeque<>();
    private final PriorityQueue<Event> later = new PriorityQueue<>();
    // Events that came in their order, as deliveries over links of one delay do, and so need no heap.
    private final ArrayDeque<Event> inOrder = new ArrayDeque<>();
    private long now;
    private long scheduled;
    private int cancelled;

    public long now() {
        return now;
    }

    public Instant wallClock() {
        return START.plusNanos(now);
    }

    /** Runs the task at this same moment, after those that are already due. */
    public void execute(Runnable task) {
        dueNow.add(task);
    }

    public Timer schedule(long delayNanos, Runnable task) {
        var event = new Event(now + Math.min(Math.max(0, delayNanos), Long.MAX_VALUE / 2), scheduled++, task);
        later.add(event);
        return event;
    }

    /** As {@link #schedule}, but for good, and cheaper if most calls name the same delay. */
    void deliver(long delayNanos, Runnable task) {
        var event = new Event(now + delayNanos, scheduled++, task);
        (inOrder.isEmpty() || inOrder.getLast().time <= event.time ? inOrder : later).add(event);
    }

    public void runFor(Duration span) {
        runUntil(() -> false, span);
    }

    /** Runs until the condition holds, or else for the whole span. Returns whether it holds. */
    public boolean runUntil(BooleanSupplier condition, Duration span) {
        long end = now + span.toNanos();
        while (true) {
            for (Runnable task = dueNow.poll(); task != null; task = dueNow.poll()) {
                task.run();
            }
            if (condition.getAsBoolean()) {
                return true;
            }
            Event next = later.peek();
            Event delivery = inOrder.peek();
            boolean delivers = delivery != null && (next == null || delivery.compareTo(next) < 0);
            next = delivers ? delivery : next;
            if (next == null || next.time > end) {
                now = end;
                return condition.getAsBoolean();
            }
            (delivers ? inOrder.remove() : later.remove()).fire();
        }
    }

    private final class Event implements Timer, Comparable<Event> {
        private final long time;
        private final long order;
        private @Nullable Runnable task;

        Event(long time, long order, Runnable task) {
            this.time = time;
            this.order = order;
            this.task = task;
        }

        void fire() {
            Runnable due = task;
            task = null;
            if (due == null) {
                cancelled--;
            } else {
                now = time;
                due.run();
            }
        }

        @Override
        public void cancel() {
            if (task == null) {
                return;
            }
            task = null;
            // Removing one event would scan the heap, so they go in bulk.
            if (++cancelled > 64 && cancelled > later.size() / 2) {
                later.removeIf(event -> event.task == null);
                cancelled = 0;
            }
        }

        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }
}
