package org.mixloom.strategy.internal.delay;

import java.util.PriorityQueue;
import org.mixloom.api.Message;
import org.mixloom.api.strategy.StrategyContext;
import org.mixloom.strategy.internal.Alarm;

/** Messages that each have a time to leave, under one timer. */
final class DelayHeap {
    private record Held(long due, Message message) {}

    private final StrategyContext context;
    private final Alarm alarm;
    // Compared by difference, since the clock's origin is arbitrary.
    private final PriorityQueue<Held> heap = new PriorityQueue<>((a, b) -> Long.signum(a.due() - b.due()));

    DelayHeap(StrategyContext context) {
        this.context = context;
        this.alarm = new Alarm(context, this::releaseDue);
    }

    void hold(Message message, long delayNanos) {
        heap.add(new Held(context.now() + delayNanos, message));
        alarm.setFor(heap.element().due());
    }

    private void releaseDue() {
        long now = context.now();
        while (!heap.isEmpty() && heap.element().due() - now <= 0) {
            context.release(heap.remove().message());
        }
        if (!heap.isEmpty()) {
            alarm.setFor(heap.element().due());
        }
    }
}
