package org.mixloom.loadgen.internal.measure;

import java.util.IdentityHashMap;
import java.util.OptionalDouble;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import org.mixloom.api.Message;
import org.mixloom.core.internal.mix.MixObserver;

/** Times messages from their entry into one mix's Layer 2 until its strategy releases them. */
public final class Dwell implements MixObserver, MixObserver.PoolObserver {
    /** A message that dies with its channel is never heard of again, so the table needs a bound. */
    private static final int MAX_INSIDE = 1 << 20;

    private final IdentityHashMap<Message, Long> inside = new IdentityHashMap<>();
    private final Times times = new Times();
    private final LongSupplier clock;
    private long from = Long.MAX_VALUE;
    private long until = Long.MAX_VALUE;

    public Dwell(LongSupplier clock) {
        this.clock = clock;
    }

    /** Only messages that arrive in this window count. */
    public synchronized void plan(long from, long until) {
        this.from = from;
        this.until = until;
    }

    public synchronized Times times() {
        var copy = new Times();
        copy.add(times);
        return copy;
    }

    @Override
    public synchronized void arrived(Message message, long channel) {
        long now = clock.getAsLong();
        if (now >= from && now < until && message.type() == Message.Type.DATA && inside.size() < MAX_INSIDE) {
            inside.put(message, now);
        }
    }

    @Override
    public synchronized void refused(Message message, String reason) {
        inside.remove(message);
    }

    @Override
    public PoolObserver pool(LongFunction<OptionalDouble> releaseWeight) {
        return this;
    }

    @Override
    public synchronized void released(Message chosen, Message leaving, long channel) {
        Long arrived = inside.remove(leaving);
        if (arrived != null) {
            times.add(clock.getAsLong() - arrived);
        }
    }

    @Override
    public void dropped(Message chosen, Message lost, String reason) {
        refused(lost, reason);
    }
}
