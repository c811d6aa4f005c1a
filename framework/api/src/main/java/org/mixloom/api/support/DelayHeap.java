package org.mixloom.api.support;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Message;
import org.mixloom.api.strategy.StrategyContext;

/** Messages that each have a time to leave, under one timer. */
public final class DelayHeap {

    private final StrategyContext context;
    private final Alarm alarm;
    // A binary heap in two arrays, so that ordering it touches no message. Times are compared by their difference,
    // since
    // the clock's origin is arbitrary.
    private long[] dues = new long[16];
    private @Nullable Message[] messages = new Message[16];
    private int size;

    /** Creates an empty heap. */
    public DelayHeap(StrategyContext context) {
        this.context = context;
        this.alarm = new Alarm(context, this::releaseDue);
    }

    /** Releases the message after this delay, and never during this call. */
    public void hold(Message message, long delayNanos) {
        if (context.tryReleaseAfter(message, delayNanos)) {
            return;
        }
        if (size == dues.length) {
            dues = Arrays.copyOf(dues, 2 * size);
            messages = Arrays.copyOf(messages, 2 * size);
        }
        long due = context.now() + delayNanos;
        int at = size++;
        while (at > 0 && due - dues[(at - 1) / 2] < 0) {
            at = move((at - 1) / 2, at);
        }
        dues[at] = due;
        messages[at] = message;
        alarm.setFor(dues[0]);
    }

    private void releaseDue() {
        long now = context.now();
        while (size > 0 && dues[0] - now <= 0) {
            context.release(removeFirst());
        }
        if (size > 0) {
            alarm.setFor(dues[0]);
        }
    }

    private Message removeFirst() {
        Message first = Objects.requireNonNull(messages[0]);
        size--;
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            if (child + 1 < size) {
                // The sign bit, because no processor can predict which child is earlier.
                child += (int) ((dues[child + 1] - dues[child]) >>> 63);
            }
            if (dues[size] - dues[child] <= 0) {
                break;
            }
            at = move(child, at);
        }
        move(size, at);
        messages[size] = null;
        return first;
    }

    /** Returns the place that this leaves free. */
    private int move(int from, int to) {
        dues[to] = dues[from];
        messages[to] = messages[from];
        return from;
    }
}
