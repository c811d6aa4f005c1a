package org.mixloom.loadgen.internal.anonymity;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;

/**
 * The flow-correlation attack. It counts frames on each client's link, and messages at each client's destination, in
 * windows of time. It spreads each client's counts by the network's delays, and names for a destination the client
 * whose counts then correlate best.
 */
final class FlowCorrelation {
    private static final int MIN_WINDOWS = 3;
    private static final int MAX_WINDOWS = 1024;
    private static final int MAX_DELAY_WINDOWS = 128;
    private static final int MAX_TARGETS = 200;
    private static final double TIE = 1e-9;

    private final long window;
    private final Random random;
    private final Map<Integer, int[]> entries = new TreeMap<>();
    private final Map<Integer, int[]> exits = new TreeMap<>();
    private final long[] delays = new long[MAX_DELAY_WINDOWS];
    private long start;
    private int windows;

    FlowCorrelation(Duration window, Random random) {
        this.window = window.toNanos();
        this.random = random;
    }

    void start(long now) {
        start = now;
    }

    void stop(long now) {
        windows = (int) Math.min(MAX_WINDOWS, windowOf(now));
    }

    void entered(int client, long now) {
        count(entries, client, now);
    }

    void exited(int client, long now) {
        count(exits, client, now);
    }

    /** The attacker is given the distribution of delays, which it could measure with messages of its own. */
    void crossed(long enteredAt, long now) {
        long delay = windowOf(now) - windowOf(enteredAt);
        if (delay < MAX_DELAY_WINDOWS) {
            delays[(int) delay]++;
        }
    }

    void report(Map<String, Double> figures, List<String> notes) {
        List<Integer> targets = new ArrayList<>(exits.keySet());
        targets.retainAll(entries.keySet());
        if (targets.isEmpty() || windows < MIN_WINDOWS) {
            notes.add("The correlation attack was not run: it needs delivered messages, and a duration of at least "
                    + MIN_WINDOWS + " times anonymity.correlation-window.");
            return;
        }
        Collections.shuffle(targets, random);
        List<Guess> guesses =
                targets.stream().limit(MAX_TARGETS).map(Guess::new).toList();
        entries.forEach((client, counts) -> {
            double[] expected = standardised(delayed(series(counts)));
            guesses.forEach(guess -> guess.consider(client, expected));
        });
        figures.put(
                "correlation_success",
                guesses.stream().mapToDouble(Guess::success).average().orElseThrow());
        figures.put("correlation_chance", 1.0 / entries.size());
    }

    /** The search for the client behind one destination. */
    private final class Guess {
        private final int truth;
        private final double[] seen;
        private double best = Double.NEGATIVE_INFINITY;
        private int tied;
        private boolean right;

        Guess(int truth) {
            this.truth = truth;
            this.seen = standardised(series(Objects.requireNonNull(exits.get(truth))));
        }

        void consider(int client, double[] expected) {
            double correlation = 0;
            for (int i = 0; i < windows; i++) {
                correlation += seen[i] * expected[i];
            }
            if (correlation > best + TIE) {
                best = correlation;
                tied = 0;
                right = false;
            }
            if (correlation > best - TIE) {
                tied++;
                right |= client == truth;
            }
        }

        /** Among clients that fit equally well, the attacker can only toss a coin. */
        double success() {
            return right ? 1.0 / tied : 0;
        }
    }

    private long windowOf(long time) {
        return Math.floorDiv(time - start, window);
    }

    private void count(Map<Integer, int[]> flows, int client, long now) {
        long index = windowOf(now);
        if (index < MAX_WINDOWS) {
            int[] counts = flows.get(client);
            if (counts == null || counts.length <= index) {
                int length = (int) Math.min(MAX_WINDOWS, 2 * index + 16);
                counts = counts == null ? new int[length] : Arrays.copyOf(counts, length);
                flows.put(client, counts);
            }
            counts[(int) index]++;
        }
    }

    /** The counts of the whole windows, less their mean. */
    private double[] series(int[] counts) {
        return centred(
                Arrays.stream(Arrays.copyOf(counts, windows)).asDoubleStream().toArray());
    }

    private double[] delayed(double[] series) {
        long total = Arrays.stream(delays).sum();
        double[] delayed = new double[windows];
        for (int delay = 0; delay < MAX_DELAY_WINDOWS; delay++) {
            for (int i = delay; delays[delay] > 0 && i < windows; i++) {
                delayed[i] += series[i - delay] * delays[delay] / total;
            }
        }
        return centred(delayed);
    }

    private static double[] centred(double[] series) {
        double mean = Arrays.stream(series).average().orElseThrow();
        return Arrays.stream(series).map(value -> value - mean).toArray();
    }

    /** Of length 1, so that a dot product is Pearson's correlation; all zero if the series is flat. */
    private static double[] standardised(double[] centred) {
        double length =
                Math.sqrt(Arrays.stream(centred).map(value -> value * value).sum());
        return Arrays.stream(centred)
                .map(value -> length < TIE ? 0 : value / length)
                .toArray();
    }
}
