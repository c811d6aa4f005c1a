package org.mixloom.testkit.congestion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.DynamicTest;
import org.mixloom.api.congestion.CongestionControl;
import org.mixloom.api.congestion.CongestionPlugin;

/** Checks what every congestion control owes a session. Return {@link #tests} from a {@code @TestFactory} method. */
public final class CongestionContract<S extends Record> {
    private static final int PIPE = 40;

    private final CongestionPlugin<S> plugin;
    private final S settings;
    private final long seed;

    /** Creates the contract for one choice of settings. */
    public CongestionContract(CongestionPlugin<S> plugin, S settings, long seed) {
        this.plugin = plugin;
        this.settings = settings;
        this.seed = seed;
    }

    /** Every check, as JUnit tests. */
    public List<DynamicTest> tests() {
        return List.of(
                dynamicTest("fills a path without flooding it", this::fillsAPathWithoutFloodingIt),
                dynamicTest("backs off at a time-out and recovers", this::backsOffAtATimeOutAndRecovers),
                dynamicTest("does not grow while unused", this::doesNotGrowWhileUnused),
                dynamicTest("never stalls", this::neverStalls));
    }

    /** The path delivers 40 packets a round trip and loses the rest. */
    public void fillsAPathWithoutFloodingIt() {
        var flow = new ScriptedFlow(seed);
        CongestionControl control = flow.use(plugin, settings);
        rounds(flow, control, 100);
        assertThat(rounds(flow, control, 200))
                .as("mean packets sent a round trip")
                .isBetween(0.5 * PIPE, 2.0 * PIPE);
    }

    /** After a time-out it sends less, and later as much again. */
    public void backsOffAtATimeOutAndRecovers() {
        var flow = new ScriptedFlow(seed);
        CongestionControl control = flow.use(plugin, settings);
        rounds(flow, control, 100);
        long only = flow.send(1);
        flow.loseAll();
        assertThat(control.window()).as("window after a time-out").isBetween(1.0, PIPE / 4.0);
        flow.repair(only);
        assertThat(rounds(flow, control, 100))
                .as("mean packets sent a round trip")
                .isGreaterThan(0.5 * PIPE);
    }

    /** A trickle says nothing of the path, so it must not earn a large burst. */
    public void doesNotGrowWhileUnused() {
        var flow = new ScriptedFlow(seed);
        CongestionControl control = flow.use(plugin, settings);
        double initial = control.window();
        for (int i = 0; i < 1000; i++) {
            long segment = flow.send(1);
            flow.advance(ScriptedFlow.ROUND_TRIP);
            flow.arrive(segment);
        }
        assertThat(control.window()).as("window after a long trickle").isLessThanOrEqualTo(2 * initial + 8);
    }

    /** Whatever happens, the window is at least one packet and the pace is positive. */
    public void neverStalls() {
        var flow = new ScriptedFlow(seed);
        CongestionControl control = flow.use(plugin, settings);
        var random = new Random(seed);
        for (int step = 0; step < 20_000; step++) {
            int event = random.nextInt(100);
            if (flow.firstMissing() == flow.nextSegment()) {
                flow.send(1 + random.nextInt(50));
            } else if (event < 60) {
                flow.arrive(flow.firstMissing());
            } else if (event < 75) {
                flow.loseFirstMissing();
            } else if (event < 80) {
                control.lossWasFalse(flow.firstMissing());
            } else if (event < 81) {
                flow.loseAll();
            } else {
                flow.advance(Duration.ofNanos(1L << random.nextInt(36)));
            }
            assertThat(control.window()).as("window").isGreaterThanOrEqualTo(1).isFinite();
            assertThat(control.pacingRate()).as("pacing rate").isPositive();
        }
    }

    /** Returns the mean number of packets sent in a round. */
    private static double rounds(ScriptedFlow flow, CongestionControl control, int rounds) {
        long start = flow.nextSegment();
        for (int round = 0; round < rounds; round++) {
            double paced = control.pacingRate() * ScriptedFlow.ROUND_TRIP.toNanos() / 1e9;
            int count = (int) Math.max(1, Math.min(100 * PIPE, Math.min(control.window(), paced)));
            long first = flow.send(count);
            flow.advance(ScriptedFlow.ROUND_TRIP);
            for (int i = 0; i < count; i++) {
                if (i < PIPE) {
                    flow.arrive(first + i);
                } else {
                    flow.lose(first + i);
                }
            }
            // Resends take a round trip of their own.
            while (!flow.lost().isEmpty()) {
                flow.advance(ScriptedFlow.ROUND_TRIP);
                flow.lost().stream().limit(PIPE).forEach(flow::repair);
            }
        }
        return (double) (flow.nextSegment() - start) / rounds;
    }
}
