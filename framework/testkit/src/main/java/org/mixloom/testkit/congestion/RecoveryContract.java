package org.mixloom.testkit.congestion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.mixloom.api.congestion.LossRecovery;
import org.mixloom.api.congestion.RecoveryPlugin;

/** Checks what every loss recovery owes a session. Return {@link #tests} from a {@code @TestFactory} method. */
public final class RecoveryContract<S extends Record> {
    private static final int SEGMENTS = 1000;

    private final RecoveryPlugin<S> plugin;
    private final S settings;
    private final long seed;

    /** Creates the contract for one choice of settings. */
    public RecoveryContract(RecoveryPlugin<S> plugin, S settings, long seed) {
        this.plugin = plugin;
        this.settings = settings;
        this.seed = seed;
    }

    /** Every check, as JUnit tests. */
    public List<DynamicTest> tests() {
        return List.of(
                dynamicTest("sees no loss on a clean path", this::seesNoLossOnACleanPath),
                dynamicTest("finds a gap without a time-out", this::findsAGapWithoutATimeOut),
                dynamicTest("resends at every time-out", this::resendsAtEveryTimeOut));
    }

    /** Nor does it keep a timer, or hold back the window, once all has arrived. */
    public void seesNoLossOnACleanPath() {
        var flow = new ScriptedFlow(seed);
        LossRecovery recovery = flow.use(plugin, settings);
        flow.send(SEGMENTS);
        flow.advance(ScriptedFlow.ROUND_TRIP);
        for (int segment = 0; segment < SEGMENTS; segment++) {
            flow.arrive(segment);
            assertThat(flow.lost()).as("segments taken for lost").isEmpty();
        }
        flow.advance(Duration.ofMinutes(1));
        assertThat(flow.probes()).as("probes").isZero();
        assertThat(flow.pendingTimers()).as("timers of an idle flow").isZero();
        assertThat(recovery.stillCounted())
                .as("packets counted against the window")
                .isZero();
    }

    /** One packet that a thousand have overtaken is lost within ten round trips, and no other. */
    public void findsAGapWithoutATimeOut() {
        var flow = new ScriptedFlow(seed);
        flow.use(plugin, settings);
        flow.send(SEGMENTS + 2);
        flow.advance(ScriptedFlow.ROUND_TRIP);
        flow.arrive(0);
        for (int segment = 2; segment < SEGMENTS + 2; segment++) {
            flow.arrive(segment);
        }
        flow.advance(ScriptedFlow.ROUND_TRIP.multipliedBy(10));
        assertThat(flow.lost()).as("segments taken for lost").containsExactly(1L);
    }

    /** The next time-out starts only when a packet leaves, so one that resends nothing would stall the session. */
    public void resendsAtEveryTimeOut() {
        for (int inARow = 1; inARow <= 10; inARow++) {
            var flow = new ScriptedFlow(seed);
            LossRecovery recovery = flow.use(plugin, settings);
            flow.send(5);
            flow.advance(Duration.ofSeconds(1));
            recovery.timedOut(inARow);
            assertThat(flow.probes() > 0 || flow.lost().contains(0L))
                    .as("the first segment is resent at time-out %d", inARow)
                    .isTrue();
        }
    }
}
