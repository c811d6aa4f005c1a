package org.mixloom.core.internal.mix;

import java.util.List;
import org.mixloom.api.Direction;
import org.mixloom.api.Message;
import org.mixloom.core.internal.driver.Counters;
import org.mixloom.core.internal.driver.Scope;

/** Layer 3 of a mix. Its monitor is what lets workers and timers call a strategy one at a time. */
final class Mixing {
    private final Output output;
    private final Pool requests;
    private final Pool replies;
    private final Counters counters;
    private boolean closed;

    Mixing(MixParts parts, Scope scope, Output output) {
        this.output = output;
        this.counters = parts.counters();
        requests = new Pool(parts, scope, output, this::exclusively);
        replies = parts.hasChannels() && !parts.network().sharedPool()
                ? new Pool(parts, scope, output, this::exclusively)
                : requests;
        exclusively(() -> pools().forEach(Pool::start));
    }

    /** Whether workers may go on in this direction. If not, the argument runs once they may. */
    boolean hasRoom(Direction direction, Runnable wake) {
        if (!output.hasRoom(direction, wake)) {
            return false;
        }
        if (!pool(direction).pushesBack()) {
            return true;
        }
        synchronized (this) {
            return pool(direction).hasRoom(wake);
        }
    }

    synchronized void accept(List<Message> batch) {
        if (closed) {
            counters.drop("shutdown", batch.size());
            return;
        }
        for (Message message : batch) {
            Channel channel = Channel.of(message);
            if (channel != null && message.type() == Message.Type.SET_UP) {
                requests.join(channel, Direction.REQUEST);
                replies.join(channel, Direction.REPLY);
            }
            pool(message.direction()).accept(message, channel);
        }
        output.flush();
    }

    /** Stops the strategy, and returns how many messages it held. */
    synchronized long close() {
        closed = true;
        pools().forEach(Pool::end);
        return pools().stream().mapToLong(Pool::held).sum();
    }

    private synchronized void exclusively(Runnable call) {
        call.run();
        output.flush();
    }

    private Pool pool(Direction direction) {
        return direction == Direction.REQUEST ? requests : replies;
    }

    private List<Pool> pools() {
        return requests.equals(replies) ? List.of(requests) : List.of(requests, replies);
    }
}
