package org.mixloom.testkit.strategy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.mixloom.api.Capability;
import org.mixloom.api.Direction;
import org.mixloom.api.Kind;
import org.mixloom.api.Message;
import org.mixloom.api.Traits;
import org.mixloom.api.User;
import org.mixloom.api.strategy.StrategyPlugin;
import org.mixloom.testkit.strategy.StrategyHarness.Arrival;
import org.mixloom.testkit.strategy.StrategyHarness.Release;

/**
 * Checks that a strategy does what its traits and release weights say. Return {@link #tests} from a
 * {@code @TestFactory} method, with settings under which the strategy holds no more than a few thousand messages.
 */
public final class StrategyContract<S extends Record> {
    private static final int MESSAGES = 2_000;
    private static final int MAX_MESSAGES = 200_000;
    private static final int BINS = 10;
    /** Chi-square with nine degrees of freedom exceeds this once in a million runs. */
    private static final double CHI_SQUARE_LIMIT = 44.8;

    private final StrategyPlugin<S> plugin;
    private final S settings;
    private final long seed;
    private final Traits traits;
    private final Duration timeScale;

    /** Creates the contract for one choice of settings. */
    public StrategyContract(StrategyPlugin<S> plugin, S settings, long seed) {
        this.plugin = plugin;
        this.settings = settings;
        this.seed = seed;
        this.traits = plugin.traits(settings);
        Duration typical = plugin.typicalDelay(settings);
        this.timeScale = typical.isZero() ? Duration.ofMillis(100) : typical;
    }

    /** Every check, as JUnit tests. */
    public List<DynamicTest> tests() {
        return List.of(
                dynamicTest("loses and doubles nothing", this::losesAndDoublesNothing),
                dynamicTest("keeps order if it says so", this::keepsOrderIfItSaysSo),
                dynamicTest("leaves nothing stuck unless it says so", this::leavesNothingStuckUnlessItSaysSo),
                dynamicTest("pads only if it says so", this::padsOnlyIfItSaysSo),
                dynamicTest("releases by its stated weights", this::releasesByItsStatedWeights),
                dynamicTest("repeats with the same seed", this::repeatsWithTheSameSeed));
    }

    /** While traffic goes on, every message leaves once. Only a strategy that is not reliable drops any. */
    public void losesAndDoublesNothing() {
        var load = new Load();
        load.send(MESSAGES);
        for (int sent = 0; sent < MAX_MESSAGES && holdsAnyOfTheFirst(load.mix); sent += MESSAGES) {
            load.send(MESSAGES);
        }
        assertThat(holdsAnyOfTheFirst(load.mix))
                .withFailMessage("a message was neither released nor dropped while %d more arrived", MAX_MESSAGES)
                .isFalse();
        if (traits.has(Capability.RELIABLE)) {
            assertThat(load.mix.drops()).as("drops by a RELIABLE strategy").isEmpty();
        }
    }

    /** With {@link Capability#ORDER_PRESERVING}, each direction of a channel leaves in the order it came. */
    public void keepsOrderIfItSaysSo() {
        if (!traits.has(Capability.ORDER_PRESERVING)) {
            return;
        }
        Map<List<Object>, Integer> latest = new HashMap<>();
        for (Release release : finishedRun().releases()) {
            Message message = release.arrival().message();
            if (message.user() != null) {
                int number = release.arrival().number();
                Integer before = latest.put(List.of(message.user(), message.direction()), number);
                assertThat(before == null || before < number)
                        .withFailMessage("an ORDER_PRESERVING strategy released cell %d after cell %d", number, before)
                        .isTrue();
            }
        }
    }

    /** Without {@link Capability#MAY_HOLD_FOREVER}, everything leaves after the traffic stops, even a lone message. */
    public void leavesNothingStuckUnlessItSaysSo() {
        if (traits.has(Capability.MAY_HOLD_FOREVER)) {
            return;
        }
        var load = new Load();
        for (int count : new int[] {1, 2, 7, MESSAGES, 1}) {
            load.send(count);
            load.mix.drain();
            assertThat(load.mix.held().size())
                    .as("messages stuck in a strategy without MAY_HOLD_FOREVER")
                    .isZero();
        }
    }

    /** Only a strategy with {@link Capability#MAKES_DUMMIES} sends link dummies. */
    public void padsOnlyIfItSaysSo() {
        if (!traits.has(Capability.MAKES_DUMMIES)) {
            assertThat(finishedRun().dummies().size())
                    .as("dummies from a strategy without MAKES_DUMMIES")
                    .isZero();
        }
    }

    /**
     * Lays the weights of the messages held end to end, oldest first, and notes where the one released lies. If the
     * weights are true those places are uniform, which a chi-square test checks. Arrival order fails it.
     */
    public void releasesByItsStatedWeights() {
        var mix = new StrategyHarness(plugin, settings, seed);
        if (mix.strategy().releaseWeight(0).isEmpty()) {
            return;
        }
        int[] bins = new int[BINS];
        mix.beforeEachRelease(released -> bins[(int) (BINS * placeOf(released, mix))]++);
        for (int sent = 0; sent < MAX_MESSAGES && mix.releases().size() < 2 * MESSAGES; sent++) {
            mix.advancePoisson(rate());
            if (needsChannels()) {
                // A channel for each cell, so that keeping a channel's order cannot bias the draw.
                User user = mix.join(Direction.REQUEST);
                mix.cell(user, Direction.REQUEST);
                mix.leave(user);
            } else {
                mix.packet();
            }
        }
        double expected = (double) mix.releases().size() / BINS;
        double chiSquare = Arrays.stream(bins)
                .mapToDouble(seen -> (seen - expected) * (seen - expected) / expected)
                .sum();
        assertThat(chiSquare)
                .as("chi-square of releases against their stated weights, oldest first: %s", Arrays.toString(bins))
                .isLessThan(CHI_SQUARE_LIMIT);
    }

    /** The strategy takes all its time and chance from its context. */
    public void repeatsWithTheSameSeed() {
        assertThat(trace(finishedRun()).equals(trace(finishedRun())))
                .withFailMessage("two runs with the same seed differ")
                .isTrue();
    }

    private static double placeOf(Arrival released, StrategyHarness mix) {
        double total = 0;
        double place = 0;
        for (Arrival held : mix.held()) {
            double weight =
                    mix.strategy().releaseWeight(mix.elapsed() - held.at()).orElseThrow();
            if (held.number() == released.number()) {
                if (!(weight > 0)) {
                    throw new AssertionError("a message was released whose stated weight is " + weight);
                }
                place = total + weight * mix.random().nextDouble();
            }
            total += weight;
        }
        return Math.min(place / total, Math.nextDown(1f));
    }

    private static boolean holdsAnyOfTheFirst(StrategyHarness mix) {
        return !mix.held().isEmpty() && mix.held().iterator().next().number() < MESSAGES;
    }

    private static List<String> trace(StrategyHarness mix) {
        return mix.releases().stream()
                .map(release -> release.arrival().number() + "@" + release.at())
                .toList();
    }

    private StrategyHarness finishedRun() {
        var load = new Load();
        load.send(MESSAGES);
        load.mix.drain();
        return load.mix;
    }

    private double rate() {
        return 20e9 / timeScale.toNanos();
    }

    private boolean needsChannels() {
        return traits.requirements().stream()
                .anyMatch(need -> need.kind() == Kind.RECODING && need.capability() == Capability.CONNECTION_BASED);
    }

    /** Packets and bursts of cells in both directions, on channels that come and go, one of them idle; timers run late. */
    private final class Load {
        final StrategyHarness mix = new StrategyHarness(plugin, settings, seed);
        private final List<User> channels = new ArrayList<>();

        Load() {
            mix.runTimersLate(timeScale.dividedBy(7));
            if (traits.has(Capability.CONNECTION_BASED) || needsChannels()) {
                mix.join(Direction.values());
                for (int i = 0; i < 4; i++) {
                    channels.add(mix.join(Direction.values()));
                }
            }
        }

        void send(int count) {
            SecureRandom random = mix.random();
            int left = count;
            while (left > 0) {
                mix.advancePoisson(rate());
                if (channels.isEmpty() || (!needsChannels() && random.nextInt(3) == 0)) {
                    mix.packet();
                    left--;
                    continue;
                }
                int index = random.nextInt(channels.size());
                Direction direction = random.nextBoolean() ? Direction.REQUEST : Direction.REPLY;
                int burst = Math.min(left, random.nextInt(50) == 0 ? 30 : 1);
                for (int i = 0; i < burst; i++) {
                    mix.cell(channels.get(index), direction);
                }
                left -= burst;
                if (random.nextInt(40) == 0) {
                    mix.leave(channels.set(index, mix.join(Direction.values())));
                }
            }
        }
    }
}
