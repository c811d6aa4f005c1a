package org.mixloom.core.internal.mix;

import java.util.List;
import org.mixloom.api.Message;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.queue.Batcher;
import org.mixloom.core.internal.queue.Drain;
import org.mixloom.core.internal.queue.LayerQueue;

/** The queue from Layer 3 to Layer 4, for messages that end at this mix. */
final class Exit {
    /** Layer 4 of a mix. It runs on one lane and always takes what comes, so it can never be part of a deadlock. */
    interface Terminal {
        /** Starts whatever it sends of its own accord. */
        default void start(Mixing mixing) {}

        void receive(List<Message> batch);

        void close();
    }

    private final Scope scope;
    private final Terminal terminal;
    private final LayerQueue<Message> queue;
    private final Batcher<Message> inlet;

    Exit(MixParts parts, Scope scope, Terminal terminal) {
        this.scope = scope;
        this.terminal = terminal;
        queue = new LayerQueue<>(parts.env().resources().queueSize().bytes(), message -> message.payload().length);
        inlet = new Batcher<>(queue::put);
        Drain.start(queue, scope.lane(), terminal::receive);
    }

    Batcher<Message> inlet() {
        return inlet;
    }

    boolean hasRoom(Runnable wake) {
        return queue.hasRoom(wake);
    }

    void close() {
        scope.counters().drop("shutdown", queue.close());
        scope.lane().runAndWait(terminal::close);
    }
}
