package org.mixloom.api.strategy;

import java.util.List;
import org.mixloom.api.Capability;
import org.mixloom.api.Context;
import org.mixloom.api.Direction;
import org.mixloom.api.Message;
import org.mixloom.api.MixInfo;
import org.mixloom.api.User;

/** What a {@link Strategy} can do. None of these methods calls the strategy back. */
public interface StrategyContext extends Context {
    /** Sends a held message on, after which the strategy must not touch it. This always succeeds. */
    void release(Message message);

    /**
     * Offers to have the framework release a held message after a delay. A simulation agrees, since its clock orders
     * events anyway. {@link org.mixloom.api.support.DelayHeap} makes this offer, and keeps what is declined.
     *
     * @return false if the strategy must release the message itself
     */
    default boolean tryReleaseAfter(Message message, long delayNanos) {
        return false;
    }

    /**
     * Discards a held message. A strategy that does so is not {@link Capability#RELIABLE}.
     *
     * @param reason the counter that the drop goes under, a constant such as "too-late"
     */
    void drop(Message message, String reason);

    /**
     * Sends a link dummy in a channel's place: a frame of the same size that the next node discards. It fools an
     * observer of the link but not that node, since no mix can forge a cell under keys that it does not have.
     */
    void dummy(User user, Direction direction);

    /** The mixes that are up, for a strategy that changes a message's next hop. */
    List<MixInfo> mixes();
}
