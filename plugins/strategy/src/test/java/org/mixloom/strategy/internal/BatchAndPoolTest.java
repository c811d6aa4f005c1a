package org.mixloom.strategy.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.apache.commons.math3.stat.inference.ChiSquareTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.mixloom.api.Capability;
import org.mixloom.api.Direction;
import org.mixloom.api.NoSettings;
import org.mixloom.api.User;
import org.mixloom.strategy.internal.pool.BinomialPool.Curve;
import org.mixloom.testkit.strategy.StrategyHarness;
import org.mixloom.testkit.strategy.StrategyHarness.Release;

class BatchAndPoolTest {
    private static final Strategies USUAL = Strategies.USUAL;
    private static final Duration SECOND = Duration.ofSeconds(1);

    private static StrategyHarness holding(int count, Configured<?> strategy) {
        var mix = strategy.start(1);
        offer(count, mix);
        return mix;
    }

    private static void offer(int count, StrategyHarness mix) {
        for (int i = 0; i < count; i++) {
            mix.packet();
        }
    }

    private static List<Long> releaseMillis(StrategyHarness mix) {
        return mix.releases().stream()
                .map(release -> release.at() / 1_000_000)
                .distinct()
                .toList();
    }

    private static double chanceIfUniform(Collection<Long> counts, int outcomes) {
        double[] expected = new double[outcomes];
        Arrays.fill(expected, 1);
        long[] seen = Arrays.copyOf(counts.stream().mapToLong(Long::longValue).toArray(), outcomes);
        return new ChiSquareTest().chiSquareTest(expected, seen);
    }

    static List<Configured<?>> emptyingAtFour() {
        var four = new Strategies(4, 0, SECOND, 1);
        return List.of(
                four.basicBatch(),
                four.timedBatch(),
                four.thresholdAndTimed(),
                four.thresholdOrTimed(),
                four.batchWithTimeout(),
                four.thresholdPool(),
                four.cottrellTimed(),
                four.timedDynamic(),
                four.mixminion(1),
                four.binomial(Curve.LOGARITHMIC),
                four.randomDelay(),
                four.poisson(),
                four.stopAndGo(false),
                four.synchronousBatch(20_000),
                four.dlpa(20_000));
    }

    @ParameterizedTest
    @MethodSource("emptyingAtFour")
    void everyOrderOfFourChannelsIsEquallyLikely(Configured<?> strategy) {
        assertThat(chanceOfOrdersSeen(strategy)).isGreaterThan(1e-4);
    }

    @Test
    void theSameTestFailsForArrivalOrder() {
        assertThat(chanceOfOrdersSeen(Configured.of(new NoDelay(), new NoSettings())))
                .isLessThan(1e-9);
    }

    private static double chanceOfOrdersSeen(Configured<?> strategy) {
        var mix = strategy.start(1);
        var users =
                IntStream.range(0, 4).mapToObj(i -> mix.join(Direction.REQUEST)).toList();
        Map<List<Integer>, Long> orders = new HashMap<>();
        for (int round = 0; round < 2_400; round++) {
            users.forEach(user -> mix.cell(user, Direction.REQUEST));
            mix.drain();
            var order = mix.releases().subList(4 * round, 4 * round + 4).stream()
                    .map(release -> release.arrival().number() % 4)
                    .toList();
            orders.merge(order, 1L, Long::sum);
        }
        return chanceIfUniform(orders.values(), 24);
    }

    @Test
    void keepingAChannelsOrderLeavesItsPlacesInTheBatchUniform() {
        var mix = USUAL.timedBatch().start(1);
        User busy = mix.join(Direction.REQUEST);
        Map<List<Boolean>, Long> places = new HashMap<>();
        for (int round = 0; round < 2_000; round++) {
            mix.cell(busy, Direction.REQUEST);
            mix.cell(busy, Direction.REQUEST);
            offer(3, mix);
            mix.drain();
            var taken = mix.releases().subList(5 * round, 5 * round + 5).stream()
                    .map(release -> release.arrival().message().user() == busy)
                    .toList();
            places.merge(taken, 1L, Long::sum);
        }
        assertThat(chanceIfUniform(places.values(), 10)).isGreaterThan(1e-4);
    }

    @Test
    void theMessageThatReachesAThresholdReleasesTheBatch() {
        assertThat(holding(9, USUAL.basicBatch()).releases()).isEmpty();
        assertThat(holding(10, USUAL.basicBatch()).releases()).hasSize(10);
        assertThat(holding(14, USUAL.thresholdPool()).releases()).isEmpty();
        assertThat(holding(15, USUAL.thresholdPool()).held()).hasSize(5);
    }

    @Test
    void exactlyTheThresholdIsEnoughAtATick() {
        var mix = holding(9, USUAL.thresholdAndTimed());
        mix.advance(Duration.ofMillis(2_500));
        mix.packet();
        mix.drain();
        assertThat(releaseMillis(mix)).containsExactly(3_000L);
    }

    @Test
    void aThresholdReleaseDoesNotMoveTheTicks() {
        var mix = USUAL.thresholdOrTimed().start(1);
        mix.advance(Duration.ofMillis(700));
        offer(11, mix);
        mix.drain();
        assertThat(releaseMillis(mix)).containsExactly(700L, 1_000L);
    }

    @Test
    void aFullBatchTakesItsTimeoutWithIt() {
        var mix = holding(10, USUAL.batchWithTimeout());
        mix.advance(Duration.ofMillis(700));
        mix.packet();
        mix.drain();
        assertThat(releaseMillis(mix)).containsExactly(0L, 1_700L);
    }

    @Test
    void ticksFollowNeitherArrivalsNorLateTimers() {
        var mix = USUAL.timedBatch().start(1);
        mix.runTimersLate(Duration.ofMillis(30));
        for (int millis : new int[] {250, 1_000, 7_777}) {
            mix.advance(Duration.ofMillis(millis));
            mix.packet();
        }
        mix.drain();
        assertThat(releaseMillis(mix)).containsExactly(1_030L, 2_030L, 10_030L);
    }

    @Test
    void noStrategyRunsATimerWhenItCanReleaseNothing() {
        for (var strategy : USUAL.all()) {
            var mix = strategy.start(1);
            assertThat(mix.pendingTimers()).as("%s when new", strategy).isZero();
            User user = mix.join(Direction.REQUEST);
            for (int i = 0; i < 103; i++) {
                mix.cell(user, Direction.REQUEST);
            }
            mix.drain();
            mix.advance(SECOND);
            assertThat(mix.pendingTimers()).as("%s when done", strategy).isZero();
        }
    }

    @Test
    void aStrategyThatSaysItMayHoldForeverDoesKeepALoneMessage() {
        for (var strategy : USUAL.all()) {
            if (strategy.traits().has(Capability.MAY_HOLD_FOREVER)) {
                var mix = holding(1, strategy);
                mix.advance(Duration.ofSeconds(100));
                assertThat(mix.held()).as("%s", strategy).hasSize(1);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "6, 1, 0.7, 6, 0",
        "6, 1, 0.7, 7, 1",
        "6, 3, 0.7, 8, 0",
        "6, 3, 0.7, 9, 3",
        "6, 1, 0.7, 101, 70",
        "0, 1, 0.1, 3, 1",
        "0, 1, 0.29, 100, 29"
    })
    void mixminionReleasesItsShareButKeepsItsPool(int poolSize, int minSend, double fraction, int held, int leave) {
        var mix = holding(held, new Strategies(1, poolSize, SECOND, fraction).mixminion(minSend));
        mix.advance(SECOND);
        assertThat(mix.releases()).hasSize(leave);
    }

    @ParameterizedTest
    @CsvSource({"5, 0", "6, 1", "12, 3", "105, 50"})
    void theDynamicPoolReleasesItsShareOfTheSurplusAndAtLeastOne(int held, int leave) {
        var mix = holding(held, USUAL.timedDynamic());
        mix.advance(SECOND);
        assertThat(mix.releases()).hasSize(leave);
    }

    @Test
    void anArrivalAtTheBasicPoolDisplacesARandomOlderMessage() {
        var mix = USUAL.basicPool().start(1);
        Map<Integer, Long> ranks = new HashMap<>();
        mix.beforeEachRelease(released -> ranks.merge(List.copyOf(mix.held()).indexOf(released), 1L, Long::sum));
        mix.poissonPackets(5_000, 10);
        assertThat(mix.releases()).extracting(Release::delay).doesNotContain(0L);
        assertThat(ranks).containsOnlyKeys(0, 1, 2, 3, 4);
        assertThat(chanceIfUniform(ranks.values(), 5)).isGreaterThan(1e-4);
    }

    @Test
    void theBinomialPoolsCountHasTheVarianceOfCoinTosses() {
        var counts = new SummaryStatistics();
        var mix = USUAL.binomial(Curve.NORMAL).start(1);
        for (int tick = 0; tick < 10_000; tick++) {
            offer(20 - mix.held().size(), mix);
            mix.advance(SECOND);
            counts.addValue(20 - mix.held().size());
        }
        assertThat(counts.getMean()).isBetween(6.9, 7.1);
        assertThat(counts.getVariance() / (20 * 0.35 * 0.65)).isBetween(0.95, 1.05);
    }
}
