package org.mixloom.core.internal.mix;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Direction;
import org.mixloom.api.Message;
import org.mixloom.api.User;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.queue.Batcher;

/** The framework's own attachment to a user: the two links of its channel, and each stage's state for it. */
final class Channel {
    private static final User.Key<Channel> KEY = new User.Key<>();

    /** The channel's place on one link. */
    record Leg(Neighbour link, long id, Batcher<Frame> out) {}

    final User user = new User();
    final int worker;
    final long createdAt;
    final Worker.State recoding = new Worker.State();
    final AtomicBoolean aborted = new AtomicBoolean();

    // Both are set before the first message is queued. The last mix has no downstream leg.
    @Nullable
    Leg upstream;

    @Nullable
    Leg downstream;

    volatile boolean established;
    volatile boolean usedLately = true;

    private final Pool.Passage requests = new Pool.Passage();
    private final Pool.Passage replies = new Pool.Passage();

    Channel(int worker, long createdAt) {
        this.worker = worker;
        this.createdAt = createdAt;
        user.put(KEY, this);
    }

    static @Nullable Channel of(Message message) {
        User user = message.user();
        return user == null ? null : user.get(KEY);
    }

    static Channel of(User user) {
        return Objects.requireNonNull(user.get(KEY), "a user that the framework did not make");
    }

    Pool.Passage passage(Direction direction) {
        return direction == Direction.REQUEST ? requests : replies;
    }

    /** The link on which messages of that direction leave. */
    @Nullable
    Leg leg(Direction direction) {
        return direction == Direction.REQUEST ? downstream : upstream;
    }

    Message closeMessage(Direction direction) {
        return new Message(Message.Type.CLOSE, direction, user, new byte[0]);
    }
}
