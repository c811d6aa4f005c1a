package org.mixloom.strategy.internal.pool;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.mixloom.api.Message;
import org.mixloom.api.strategy.StrategyContext;

/** Messages in no order, from which one is drawn in constant time. */
final class Pool {
    private final StrategyContext context;
    private final List<Message> held = new ArrayList<>();

    Pool(StrategyContext context) {
        this.context = context;
    }

    int size() {
        return held.size();
    }

    void add(Message message) {
        held.add(message);
    }

    /** Releases this many, drawn uniformly, in the order drawn. */
    void release(int count) {
        for (int i = 0; i < count; i++) {
            int last = held.size() - 1;
            Collections.swap(held, context.random().nextInt(last + 1), last);
            context.release(held.remove(last));
        }
    }
}
