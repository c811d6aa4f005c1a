package org.mixloom.core.internal.mix.mixing;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Capability;
import org.mixloom.api.Direction;
import org.mixloom.api.Message;
import org.mixloom.api.MixInfo;
import org.mixloom.api.User;
import org.mixloom.api.strategy.Strategy;
import org.mixloom.api.strategy.StrategyContext;
import org.mixloom.api.strategy.StrategyPlugin;
import org.mixloom.core.internal.directory.Placement;
import org.mixloom.core.internal.driver.DropReason;
import org.mixloom.core.internal.driver.Lane;
import org.mixloom.core.internal.driver.LaneContext;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.environment.MixObserver;
import org.mixloom.core.internal.mix.channel.Channel;
import org.mixloom.core.internal.queue.LayerQueue;
import org.mixloom.core.internal.settings.Chosen;
import org.mixloom.core.internal.settings.NetworkSettings;

/**
 * One instance of the strategy, and the promises that the framework keeps for it: its memory bound, a channel's order
 * if the network asks for that, and a close that follows its channel's cells. Used under the monitor of {@link Mixing}.
 */
final class StrategyHost extends LaneContext implements StrategyContext {
    private static final int UNCOUNTED = -1;

    /** One direction of one channel. */
    private static final class Passage {
        private boolean joined;
        private int held;
        private @Nullable Queue<Message> inOrder;
        private @Nullable Message waitingClose;
    }

    private final Chosen<StrategyPlugin<?>> chosenStrategy;
    private final Placement placement;
    private final @Nullable MixObserver mixObserver;
    private final Output output;
    private final Consumer<Runnable> exclusively;
    // The lane, if no other thread can call the strategy.
    private final @Nullable Lane loneLane;
    private final long bound;
    private final boolean keepsOrder;
    // Only a pool that empties by itself may hold its intake back, and only where no cycle can form. One that pads
    // serves channels in rounds, so a single channel's backlog would set the pace for all.
    private final boolean pushesBack;
    private final Set<Runnable> blocked = new LinkedHashSet<>();
    private final Int2IntOpenHashMap packetsByLink = new Int2IntOpenHashMap();
    private @Nullable Strategy strategy;
    private MixObserver.@Nullable PoolObserver observer;
    private @Nullable Message arriving;
    private long heldBytes;
    private long held;
    private long counted;
    private int passages;

    StrategyHost(
            Scope scope,
            NetworkSettings network,
            Placement placement,
            Output output,
            @Nullable MixObserver mixObserver,
            Consumer<Runnable> exclusively) {
        super(scope, network.strategy().name());
        this.chosenStrategy = network.strategy();
        this.placement = placement;
        this.mixObserver = mixObserver;
        this.output = output;
        this.exclusively = exclusively;
        loneLane = scope.lane().hasOtherThreads() ? null : scope.lane();
        bound = network.strategyMemory().bytes();
        keepsOrder = network.keepChannelOrder() && !network.strategy().has(Capability.ORDER_PRESERVING);
        pushesBack = network.recoding().has(Capability.CONNECTION_BASED)
                && !network.strategy().has(Capability.MAY_HOLD_FOREVER)
                && !network.strategy().has(Capability.MAKES_DUMMIES);
    }

    void start() {
        strategy = create(chosenStrategy.plugin());
        observer = mixObserver == null ? null : mixObserver.pool(strategy::releaseWeight);
    }

    long held() {
        return held;
    }

    boolean pushesBack() {
        return pushesBack;
    }

    boolean hasRoom(Runnable wake) {
        if (heldBytes >= bound) {
            blocked.add(wake);
            return false;
        }
        return true;
    }

    void join(Channel channel, Direction direction) {
        Passage passage = passage(channel, direction);
        if (!passage.joined) {
            passage.joined = true;
            passages++;
            passage.inOrder = keepsOrder ? new ArrayDeque<>(2) : null;
            tell(rule -> rule.joined(channel.user, direction));
        }
    }

    void accept(Message message, @Nullable Channel channel) {
        boolean close = message.type() == Message.Type.CLOSE;
        if (pushesBack || takes(message, channel)) {
            hold(message, channel);
        } else if (close && channel != null) {
            sendClose(message, passage(channel, message.direction()));
        } else {
            output.drop(message, DropReason.STRATEGY_FULL);
            if (mixObserver != null) {
                mixObserver.refused(message, DropReason.STRATEGY_FULL);
            }
        }
        if (close && channel != null) {
            passage(channel, message.direction()).joined = false;
            passages--;
            tell(rule -> rule.left(channel.user, message.direction()));
        }
    }

    @Override
    public void release(Message message) {
        settle(message, null);
    }

    @Override
    public boolean tryReleaseAfter(Message message, long delayNanos) {
        if (loneLane != null) {
            loneLane.schedule(delayNanos, () -> {
                if (!hasEnded()) {
                    settle(message, null);
                    output.flush();
                }
            });
        }
        return loneLane != null;
    }

    @Override
    public void drop(Message message, String reason) {
        settle(message, reason);
    }

    @Override
    public void dummy(User user, Direction direction) {
        if (output.dummy(Channel.of(user), direction) && observer != null) {
            observer.dummy(user, direction);
        }
    }

    @Override
    public List<MixInfo> mixes() {
        return placement.view().up();
    }

    @Override
    protected void enter(Runnable call) {
        exclusively.accept(call);
    }

    private Passage passage(Channel channel, Direction direction) {
        return channel.state(
                direction == Direction.REQUEST ? Channel.Slot.POOLED_REQUESTS : Channel.Slot.POOLED_REPLIES,
                Passage::new);
    }

    /**
     * The last part is kept for those who hold no more than the average, so that a flood costs only its own channel or
     * link. The average of links allows for one that holds nothing yet, or a link alone would take the whole pool.
     */
    private boolean takes(Message message, @Nullable Channel channel) {
        if (channel == null) {
            return heldBytes < bound - bound / 8
                    || (heldBytes < bound
                            && packetsByLink.get(message.link()) * (packetsByLink.size() + 1L) <= counted);
        }
        boolean greedy = (long) passage(channel, message.direction()).held * passages > held;
        return heldBytes < (greedy ? bound - bound / 4 : bound);
    }

    private void hold(Message message, @Nullable Channel channel) {
        held++;
        heldBytes += weight(message);
        if (channel == null) {
            count(message);
        } else {
            Passage passage = passage(channel, message.direction());
            passage.held++;
            if (passage.inOrder != null) {
                passage.inOrder.add(message);
            }
        }
        if (observer != null) {
            observer.held(message);
        }
        arriving = message;
        try {
            Objects.requireNonNull(strategy).accept(message);
        } catch (RuntimeException e) {
            fault(e);
            if (arriving != null) {
                settle(message, DropReason.PLUG_IN_FAULT);
            }
        }
        arriving = null;
    }

    /** Shares matter only in a pool that is nearly full, so one that is nearly empty is spared the table. */
    private void count(Message packet) {
        if (heldBytes > bound / 128) {
            packetsByLink.addTo(packet.link(), 1);
            counted++;
        } else {
            packet.setLink(UNCOUNTED);
        }
    }

    private void uncount(Message packet) {
        if (packet.link() != UNCOUNTED) {
            counted--;
            if (packetsByLink.addTo(packet.link(), -1) == 1) {
                packetsByLink.remove(packet.link());
            }
        }
    }

    /** The strategy has let go of a message. With no reason to drop it, it leaves, or its channel's oldest does. */
    private void settle(Message chosen, @Nullable String dropReason) {
        if (chosen.equals(arriving)) {
            arriving = null;
        }
        held--;
        heldBytes -= weight(chosen);
        if (!blocked.isEmpty() && heldBytes < bound) {
            blocked.forEach(Runnable::run);
            blocked.clear();
        }
        Channel channel = Channel.of(chosen);
        if (channel == null) {
            uncount(chosen);
            report(chosen, chosen, null, dropReason);
            sendOrDrop(chosen, dropReason);
            return;
        }
        Passage passage = passage(channel, chosen.direction());
        passage.held--;
        Message leaving = passage.inOrder == null ? chosen : passage.inOrder.remove();
        report(chosen, leaving, channel, dropReason);
        if (leaving.type() == Message.Type.CLOSE) {
            sendClose(leaving, passage);
            return;
        }
        sendOrDrop(leaving, dropReason);
        if (passage.waitingClose != null) {
            sendClose(passage.waitingClose, passage);
        }
    }

    private void report(Message chosen, Message leaving, @Nullable Channel channel, @Nullable String dropReason) {
        if (observer == null) {
            return;
        }
        if (dropReason == null) {
            Channel.Leg out = channel == null ? null : channel.leg(leaving.direction());
            observer.released(chosen, leaving, out == null ? 0 : out.id());
        } else {
            observer.dropped(chosen, leaving, dropReason);
        }
    }

    private void sendOrDrop(Message message, @Nullable String dropReason) {
        if (dropReason == null) {
            output.send(message);
        } else {
            output.drop(message, dropReason);
        }
    }

    private void sendClose(Message close, Passage passage) {
        passage.waitingClose = passage.held > 0 ? close : null;
        if (passage.held == 0) {
            output.send(close);
        }
    }

    private void tell(Consumer<Strategy> news) {
        try {
            news.accept(Objects.requireNonNull(strategy));
        } catch (RuntimeException e) {
            fault(e);
        }
    }

    private <S extends Record> Strategy create(StrategyPlugin<S> plugin) {
        return plugin.create(chosenStrategy.settingsFor(plugin), this);
    }

    private static int weight(Message message) {
        return message.payload().length + LayerQueue.ITEM_OVERHEAD;
    }
}
