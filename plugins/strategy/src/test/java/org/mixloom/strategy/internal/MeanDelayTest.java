package org.mixloom.strategy.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.distribution.PoissonDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.mixloom.api.Direction;
import org.mixloom.api.NoSettings;
import org.mixloom.api.User;
import org.mixloom.strategy.internal.pool.BinomialPool.Curve;
import org.mixloom.testkit.strategy.StrategyHarness;

/** Mean delays against their formulas, for Poisson arrivals. The period is one second, so it drops out of them. */
class MeanDelayTest {
    private static final Strategies USUAL = Strategies.USUAL;
    private static final double RATE = 10;
    private static final int N = USUAL.threshold();
    private static final int F = USUAL.poolSize();
    private static final int MESSAGES = 100_000;
    private static final int STATES = 150;
    private static final PoissonDistribution PER_TICK = new PoissonDistribution(RATE);

    static List<Arguments> formulas() {
        var normal = new NormalDistribution(20, 5);
        return List.of(
                arguments(USUAL.basicBatch(), (N - 1) / (2 * RATE)),
                arguments(USUAL.timedBatch(), 0.5),
                arguments(USUAL.thresholdAndTimed(), fixedChain(m -> m >= N ? m : 0)),
                arguments(USUAL.thresholdOrTimed(), sum(STATES, k -> (k % N) * moreThan(k)) / (RATE * RATE)),
                arguments(
                        USUAL.batchWithTimeout(),
                        sum(N - 1, k -> (k + 1) * moreThan(k)) / (RATE * (1 + sum(N - 1, MeanDelayTest::moreThan)))),
                arguments(USUAL.basicPool(), F / RATE),
                arguments(USUAL.thresholdPool(), (F + (N - 1) / 2.0) / RATE),
                arguments(USUAL.cottrellPool(), F / RATE),
                arguments(USUAL.cottrellTimed(), 0.5 + F / RATE),
                arguments(USUAL.timedDynamic(), fixedChain(m -> m > F ? Math.max(1, (m - F) / 2) : 0)),
                arguments(USUAL.mixminion(1), fixedChain(m -> m >= F + 1 ? Math.min(m - F, Math.max(1, m / 2)) : 0)),
                arguments(USUAL.binomial(Curve.NORMAL), coinChain(m -> 0.7 * normal.cumulativeProbability(m))),
                arguments(
                        USUAL.binomial(Curve.BINOMIAL_PLUS),
                        coinChain(m -> Math.max(0, 1 - ((m - F) * Math.exp(-0.01 * m) + F) / m))),
                arguments(USUAL.binomial(Curve.LOGARITHMIC), coinChain(m -> 1 - Math.log(m) / m)),
                arguments(USUAL.binomial(Curve.SQUARE_ROOT), coinChain(m -> 1 - 1 / Math.sqrt(m))),
                arguments(USUAL.randomDelay(), 0.5),
                arguments(USUAL.poisson(), 1.0),
                arguments(USUAL.stopAndGo(false), 1.0),
                arguments(Configured.of(new NoDelay(), new NoSettings()), 0.0));
    }

    @ParameterizedTest
    @MethodSource("formulas")
    void followsItsFormula(Configured<?> strategy, double formula) {
        var mix = strategy.start(1);
        mix.poissonPackets(MESSAGES, RATE);
        assertFollows(strategy, mix, formula);
    }

    @Test
    void dlpaMakesSparseFlowsWaitForTheSlotThatTheFirstOpened() {
        var strategy = USUAL.dlpa(20_000);
        var mix = strategy.start(1);
        for (int i = 0; i < MESSAGES; i++) {
            mix.advancePoisson(RATE);
            User user = mix.join(Direction.REQUEST);
            mix.cell(user, Direction.REQUEST);
            mix.leave(user);
        }
        assertFollows(strategy, mix, (1 + RATE / 2) / (1 + RATE));
        double slots = (double) mix.releases().stream()
                .map(StrategyHarness.Release::at)
                .distinct()
                .count();
        assertThat(slots / (mix.elapsed() / 1e9)).isCloseTo(RATE / (1 + RATE), withinPercentage(2));
    }

    @Test
    void synchronousBatchWaitsForTheLastOfChannelsThatSendOnceASecond() {
        var strategy = USUAL.synchronousBatch(20_000);
        var mix = strategy.start(1);
        int channels = 10;
        var users = IntStream.range(0, channels)
                .mapToObj(i -> mix.join(Direction.REQUEST))
                .toList();
        for (int round = 0; round < MESSAGES / channels; round++) {
            users.forEach(user ->
                    mix.schedule(mix.random().nextLong(1_000_000_000), () -> mix.cell(user, Direction.REQUEST)));
            mix.advance(Duration.ofSeconds(1));
        }
        assertFollows(strategy, mix, channels / (channels + 1.0) - 0.5);
        assertThat(mix.dummies()).isEmpty();
    }

    private static void assertFollows(Configured<?> strategy, StrategyHarness mix, double formula) {
        System.out.printf(Locale.ROOT, "%.3f s by formula, %.3f s measured: %s%n", formula, mix.meanDelay(), strategy);
        assertThat(mix.meanDelay()).isCloseTo(formula, withinPercentage(2));
        assertThat(mix.releases()).hasSizeGreaterThan(MESSAGES - STATES);
    }

    private static double moreThan(int k) {
        return 1 - PER_TICK.cumulativeProbability(k);
    }

    private static double sum(int terms, IntToDoubleFunction term) {
        return IntStream.range(0, terms).mapToDouble(term).sum();
    }

    private static double fixedChain(IntUnaryOperator leaving) {
        return chain(m -> k -> k == leaving.applyAsInt(m) ? 1 : 0);
    }

    private static double coinChain(IntToDoubleFunction chance) {
        return chain(m -> {
            double g = m == 0 ? 0 : chance.applyAsDouble(m);
            return g == 0 || g == 1 ? k -> k == g * m ? 1 : 0 : new BinomialDistribution(null, m, g)::probability;
        });
    }

    /** Little's law on the stationary number left after a tick, given the chance that k of m held leave. */
    private static double chain(IntFunction<IntToDoubleFunction> leaving) {
        double[] arrive =
                IntStream.range(0, STATES).mapToDouble(PER_TICK::probability).toArray();
        double[][] leave = IntStream.range(0, STATES)
                .mapToObj(m -> IntStream.rangeClosed(0, m)
                        .mapToDouble(leaving.apply(m))
                        .toArray())
                .toArray(double[][]::new);
        double[] left = new double[STATES];
        left[0] = 1;
        for (int tick = 0; tick < 200; tick++) {
            double[] next = new double[STATES];
            for (int m = 0; m < STATES; m++) {
                double holdsM = 0;
                for (int r = 0; r <= m; r++) {
                    holdsM += left[r] * arrive[m - r];
                }
                for (int k = 0; k <= m; k++) {
                    next[m - k] += holdsM * leave[m][k];
                }
            }
            left = next;
        }
        double[] stationary = left;
        return 0.5 + sum(STATES, r -> r * stationary[r]) / RATE;
    }
}
