package org.mixloom.strategy.internal.batch;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Queue;
import org.mixloom.api.Message;
import org.mixloom.api.strategy.Strategy;
import org.mixloom.api.strategy.StrategyContext;
import org.mixloom.strategy.internal.Flow;

/** Messages that leave together. A subclass says when. */
abstract class Batch implements Strategy {
    private final StrategyContext context;
    private List<Message> held = new ArrayList<>();

    Batch(StrategyContext context) {
        this.context = context;
    }

    /** Called after each arrival, with the number now held. */
    abstract void arrived(int size);

    @Override
    public final void accept(Message message) {
        held.add(message);
        arrived(held.size());
    }

    @Override
    public final OptionalDouble releaseWeight(long heldNanos) {
        return OptionalDouble.of(1);
    }

    /**
     * Releases everything in a random order. A channel's cells take the places drawn for them in their own order,
     * which costs no anonymity: the places are as random as before.
     */
    final void flush() {
        List<Message> batch = held;
        held = new ArrayList<>();
        Map<Flow, Queue<Message>> cells = new HashMap<>();
        for (Message message : batch) {
            Flow flow = Flow.of(message);
            if (flow != null) {
                cells.computeIfAbsent(flow, unused -> new ArrayDeque<>(2)).add(message);
            }
        }
        Collections.shuffle(batch, context.random());
        for (Message drawn : batch) {
            Queue<Message> ofChannel = cells.get(Flow.of(drawn));
            context.release(ofChannel == null ? drawn : ofChannel.remove());
        }
    }
}
