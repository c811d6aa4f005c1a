package org.mixloom.testkit.strategy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.mixloom.api.Direction;
import org.mixloom.api.Message;
import org.mixloom.api.MixInfo;
import org.mixloom.api.User;
import org.mixloom.api.strategy.HeaderPlanner;
import org.mixloom.api.strategy.Strategy;
import org.mixloom.api.strategy.StrategyContext;
import org.mixloom.api.strategy.StrategyPlugin;

/**
 * Runs one strategy in virtual time and records what it does. It throws {@link AssertionError} at once if the strategy
 * gives up a message that it does not hold, or pads a channel that is not there.
 */
public final class StrategyHarness extends VirtualContext implements StrategyContext {
    /**
     * A message that was given to the strategy.
     *
     * @param number its place among the arrivals, from 0
     * @param at when, on the scale of {@link VirtualContext#elapsed}
     */
    public record Arrival(Message message, int number, long at) {}

    /** A message that the strategy sent on, and when. */
    public record Release(Arrival arrival, long at) {
        /** How long it was held, in nanoseconds. */
        public long delay() {
            return at - arrival.at();
        }
    }

    /** A link dummy, and when it was sent. */
    public record Dummy(User user, Direction direction, long at) {}

    private record Flow(User user, Direction direction) {}

    private final Map<Message, Arrival> held = new LinkedHashMap<>();
    private final Set<Flow> joined = new HashSet<>();
    private final List<Release> releases = new ArrayList<>();
    private final List<Dummy> dummies = new ArrayList<>();
    private final Map<String, Integer> drops = new TreeMap<>();
    private final Strategy strategy;
    private final HeaderPlanner planner;
    private List<MixInfo> mixes = List.of();
    private Consumer<Arrival> observer = arrival -> {};
    private int arrivals;

    /** Creates the strategy. */
    public <S extends Record> StrategyHarness(StrategyPlugin<S> plugin, S settings, long seed) {
        super(seed);
        planner = plugin.planner(settings, this);
        strategy = plugin.create(settings, this);
    }

    /** The strategy under test. */
    public Strategy strategy() {
        return strategy;
    }

    /** Opens a channel that sends in these directions. */
    public User join(Direction... directions) {
        var user = new User();
        for (Direction direction : directions) {
            joined.add(new Flow(user, direction));
            strategy.joined(user, direction);
        }
        return user;
    }

    /** Ends a channel in every direction that it joined. */
    public void leave(User user) {
        for (Direction direction : Direction.values()) {
            if (joined.remove(new Flow(user, direction))) {
                strategy.left(user, direction);
            }
        }
    }

    /** Gives the strategy a packet, with a header from the plug-in's own planner. */
    public Arrival packet() {
        return planned(Message.packet(new byte[0]));
    }

    /** Gives the strategy a cell of a channel. */
    public Arrival cell(User user, Direction direction) {
        return planned(new Message(Message.Type.DATA, direction, user, new byte[0]));
    }

    /** Gives the strategy this message as it is. */
    public Arrival offer(Message message) {
        var arrival = new Arrival(message, arrivals++, elapsed());
        held.put(message, arrival);
        strategy.accept(message);
        return arrival;
    }

    /** Waits for the next event of a Poisson process with this rate. */
    public void advancePoisson(double perSecond) {
        advance(Duration.ofNanos(Math.round(random().nextExponential() * 1e9 / perSecond)));
    }

    /** Gives the strategy packets at Poisson times. */
    public void poissonPackets(int count, double perSecond) {
        for (int i = 0; i < count; i++) {
            advancePoisson(perSecond);
            packet();
        }
    }

    /** Runs timers until nothing is held, no timer is left, or a million have run. */
    public void drain() {
        int run = 0;
        while (!held.isEmpty() && run < 1_000_000 && runNextTimer()) {
            run++;
        }
    }

    /** Has the observer called with each message about to be released, while it still counts as held. */
    public void beforeEachRelease(Consumer<Arrival> observer) {
        this.observer = observer;
    }

    /** Sets what {@link #mixes} answers. */
    public void setMixes(List<MixInfo> mixes) {
        this.mixes = List.copyOf(mixes);
    }

    /** What the strategy holds, oldest first. */
    public Collection<Arrival> held() {
        return Collections.unmodifiableCollection(held.values());
    }

    /** The releases so far, in order. */
    public List<Release> releases() {
        return Collections.unmodifiableList(releases);
    }

    /** The link dummies so far, in order. */
    public List<Dummy> dummies() {
        return Collections.unmodifiableList(dummies);
    }

    /** How many messages were dropped, by reason. */
    public Map<String, Integer> drops() {
        return Collections.unmodifiableMap(drops);
    }

    /** The mean delay of the messages released, in seconds. */
    public double meanDelay() {
        return releases.stream()
                .mapToDouble(release -> release.delay() / 1e9)
                .average()
                .orElseThrow();
    }

    @Override
    public void release(Message message) {
        Arrival arrival = arrivalOf(message);
        observer.accept(arrival);
        held.remove(message);
        releases.add(new Release(arrival, elapsed()));
    }

    @Override
    public void drop(Message message, String reason) {
        held.remove(arrivalOf(message).message());
        drops.merge(reason, 1, Integer::sum);
    }

    @Override
    public void dummy(User user, Direction direction) {
        if (!joined.contains(new Flow(user, direction))) {
            throw new AssertionError("the strategy padded a channel that has not joined, or has left");
        }
        dummies.add(new Dummy(user, direction, elapsed()));
    }

    @Override
    public List<MixInfo> mixes() {
        return mixes;
    }

    private Arrival planned(Message message) {
        message.setHeader(planner.plan(1, true).get(0));
        return offer(message);
    }

    private Arrival arrivalOf(Message message) {
        Arrival arrival = held.get(message);
        if (arrival == null) {
            throw new AssertionError("the strategy gave up a message twice, or one that it was never given");
        }
        return arrival;
    }
}
