package org.mixloom.simulation.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Timer;
import org.mixloom.core.internal.driver.Buffers;

/** Virtual time, and the one queue of events that everything in a simulation runs from. */
public final class VirtualClock {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private static final long START_MILLIS = START.toEpochMilli();

    private record Ready(Owner lane, Runnable task) {}

    /** Whose a task is. Once it has ended, its tasks are skipped. */
    static final class Owner {
        boolean ended;
    }

    /** Shared by all nodes, since an array that one is done with serves whichever sends next. */
    Buffers buffers = Buffers.FRESH;

    private final DueTasks dueNow = new DueTasks();
    private final Owner links = new Owner();
    // An event waits in one of three places, and the earliest of their first ones is next.
    private final Calendar soon = new Calendar();
    private final EventHeap later = new EventHeap();
    // Events that came in their order, as deliveries over links of one delay do, and so need no heap.
    private @Nullable Event firstInOrder;
    private @Nullable Event lastInOrder;
    private final List<Ready> ready = new ArrayList<>();
    private @Nullable SplittableRandom shuffled;
    private long now;
    private long scheduled;
    private int cancelled;
    private boolean delivering;

    public long now() {
        return now;
    }

    public Instant wallClock() {
        return START.plusNanos(now);
    }

    long wallMillis(long aheadNanos) {
        return START_MILLIS + Math.floorDiv(now + aheadNanos, 1_000_000L);
    }

    /** Brackets a link's call of its handler, where that is the whole of an event. */
    void delivering(boolean begins) {
        delivering = begins;
    }

    /** True once during the arrival of a batch, unless a task is due that would have to run first. */
    boolean lendsTurn() {
        boolean free = delivering && shuffled == null && dueNow.isEmpty();
        delivering = false;
        return free;
    }

    /**
     * From now on, lanes that have work at the same moment take turns in an order drawn from the seed, as threads
     * might. Otherwise tasks run in the order in which they became due. The links count as one lane.
     */
    public void shuffleLanes(long seed) {
        shuffled = new SplittableRandom(seed);
    }

    boolean shufflesLanes() {
        return shuffled != null;
    }

    /** Runs the task at this same moment, after those that are already due. */
    public void execute(Runnable task) {
        execute(links, task);
    }

    void execute(Owner lane, Runnable task) {
        if (shuffled == null) {
            dueNow.add(lane, task);
        } else {
            ready.add(new Ready(lane, task));
        }
    }

    public Timer schedule(long delayNanos, Runnable task) {
        return schedule(links, delayNanos, task);
    }

    Timer schedule(Owner lane, long delayNanos, Runnable task) {
        var event = new Event(lane, now + Math.min(Math.max(0, delayNanos), Long.MAX_VALUE / 2), task);
        add(event);
        return event;
    }

    /** As {@link #schedule}, but for good, and cheaper if most calls name the same delay. */
    void deliver(long delayNanos, Runnable task) {
        var event = new Event(links, now + delayNanos, task);
        if (lastInOrder == null) {
            firstInOrder = event;
        } else if (lastInOrder.time <= event.time) {
            lastInOrder.next = event;
        } else {
            add(event);
            return;
        }
        lastInOrder = event;
    }

    public void runFor(Duration span) {
        runUntil(() -> false, span);
    }

    /** Runs until the condition holds, or else for the whole span. Returns whether it holds. */
    public boolean runUntil(BooleanSupplier condition, Duration span) {
        long end = now + span.toNanos();
        while (true) {
            dueNow.run();
            while (shuffled != null && !ready.isEmpty()) {
                // The drawn lane runs its oldest task.
                Owner lane = ready.get(shuffled.nextInt(ready.size())).lane();
                int oldest = 0;
                while (!ready.get(oldest).lane().equals(lane)) {
                    oldest++;
                }
                run(lane, ready.remove(oldest).task());
            }
            if (condition.getAsBoolean()) {
                return true;
            }
            Event next = takeDueBy(end);
            if (next == null) {
                now = end;
                return condition.getAsBoolean();
            } else if (shuffled == null) {
                next.fire();
            } else {
                for (; next != null; next = takeDueBy(next.time)) {
                    execute(next.lane, next::fire);
                }
            }
        }
    }

    private void add(Event event) {
        if (!soon.offer(event, now)) {
            event.inHeap = true;
            later.add(event);
        }
    }

    private @Nullable Event takeDueBy(long time) {
        Event next = earlier(firstInOrder, earlier(soon.first(), later.first()));
        if (next == null || next.time > time) {
            return null;
        } else if (next.equals(firstInOrder)) {
            firstInOrder = next.next;
            next.next = null;
            lastInOrder = firstInOrder == null ? null : lastInOrder;
        } else if (next.inHeap) {
            later.removeFirst();
        } else {
            soon.remove(next);
        }
        return next;
    }

    private static @Nullable Event earlier(@Nullable Event one, @Nullable Event other) {
        return one == null || (other != null && other.precedes(one)) ? other : one;
    }

    private static void run(Owner lane, Runnable task) {
        if (!lane.ended) {
            task.run();
        }
    }

    final class Event implements Timer {
        private final Owner lane;
        final long time;
        private final long order = scheduled++;
        private @Nullable Runnable task;
        private boolean inHeap;
        // Behind it in the calendar, or among those in order.
        @Nullable
        Event next;

        Event(Owner lane, long time, Runnable task) {
            this.lane = lane;
            this.time = time;
            this.task = task;
        }

        void fire() {
            Runnable due = task;
            task = null;
            if (due != null) {
                now = time;
                // As in DueTasks, the commonest is named.
                if (due instanceof VirtualLink.Sent sent) {
                    sent.run();
                } else if (!lane.ended) {
                    due.run();
                }
            } else if (inHeap) {
                cancelled--;
            }
        }

        @Override
        public void cancel() {
            if (task == null) {
                return;
            }
            task = null;
            // Removing one event would scan the heap, so they go in bulk.
            if (inHeap && ++cancelled > 64 && cancelled > later.size() / 2) {
                later.removeIf(event -> event.task == null);
                cancelled = 0;
            }
        }

        boolean precedes(Event other) {
            return time != other.time ? time < other.time : order < other.order;
        }
    }
}
