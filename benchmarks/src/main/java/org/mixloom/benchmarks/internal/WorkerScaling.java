package org.mixloom.benchmarks.internal;

import java.io.IOException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.Resources;
import org.mixloom.recoding.internal.crypto.Providers;

/** What a second Layer 2 worker gains a Sphinx mix, beside what a second thread gains bare X25519 in the same run. */
public final class WorkerScaling {
    private static final int PACKETS = 8_000;
    private static final int MULTIPLICATIONS = 16_000;
    private static final int WARM_UP_ROUNDS = 2;
    private static final int ROUNDS = 7;

    private WorkerScaling() {}

    public static void main(String[] args) throws IOException, RefusedException {
        var binder = new Binder(Plugins.discover(List.of()));
        NetworkSettings network = binder.bind(NetworkSettings.class, "topology = free-route, recoding.plugin = sphinx");
        double[][] rates = new double[4][ROUNDS];
        try (var one = new LoneMix(network, binder.bind(Resources.class, "workers = 1"));
                var two = new LoneMix(network, binder.bind(Resources.class, "workers = 2"))) {
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                double[] now = {one.rate(one.build(PACKETS)), two.rate(two.build(PACKETS)), bareRate(1), bareRate(2)};
                for (int i = 0; round >= 0 && i < now.length; i++) {
                    rates[i][round] = now[i];
                }
            }
        }
        double mix = median(rates[1]) / median(rates[0]);
        double bare = median(rates[3]) / median(rates[2]);
        System.out.printf(
                Locale.ROOT,
                "Sphinx mix: %.0f packets/s with one worker, %.0f with two: %.2f times%n",
                median(rates[0]),
                median(rates[1]),
                mix);
        System.out.printf(
                Locale.ROOT,
                "X25519: %.0f/s on one thread, %.0f on two: %.2f times%n",
                median(rates[2]),
                median(rates[3]),
                bare);
        System.out.printf(Locale.ROOT, "The mix reaches %.0f%% of that speed-up%n", 100 * mix / bare);
    }

    private static double bareRate(int threads) {
        long start = System.nanoTime();
        IntStream.range(0, threads)
                .mapToObj(unused -> CompletableFuture.runAsync(
                        () -> multiply(MULTIPLICATIONS / threads), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        return MULTIPLICATIONS * 1e9 / (System.nanoTime() - start);
    }

    private static void multiply(int times) {
        var curve = Providers.x25519();
        byte[] scalar = new byte[32];
        new SecureRandom().nextBytes(scalar);
        byte[] point = new byte[32];
        point[0] = 9;
        try {
            for (int i = 0; i < times; i++) {
                point = curve.multiply(scalar, point);
            }
        } catch (RefusedException e) {
            throw new IllegalStateException(e);
        }
    }

    static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
