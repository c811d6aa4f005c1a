package org.mixloom.testkit.strategy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.mixloom.api.Capability;
import org.mixloom.api.Direction;
import org.mixloom.api.strategy.SenderPlugin;

/**
 * Checks that a sender does what its traits say, at a client and at the last mix. Return {@link #tests} from a
 * {@code @TestFactory} method, with settings under which it sends at least once in ten seconds or so.
 */
public final class SenderContract<S extends Record> {
    private static final Duration STEP = Duration.ofMillis(100);
    private static final int MINUTE = 600;
    private static final int MAX_BURST = 1_000;

    private final SenderPlugin<S> plugin;
    private final S settings;
    private final long seed;
    private final boolean pads;

    /** Creates the contract for one choice of settings. */
    public SenderContract(SenderPlugin<S> plugin, S settings, long seed) {
        this.plugin = plugin;
        this.settings = settings;
        this.seed = seed;
        this.pads = plugin.traits(settings).has(Capability.MAKES_DUMMIES);
    }

    /** Every check, as JUnit tests. */
    public List<DynamicTest> tests() {
        return List.of(
                dynamicTest("sends all that is written", this::sendsAllThatIsWritten),
                dynamicTest("pads if and only if it says so", this::padsIfAndOnlyIfItSaysSo),
                dynamicTest("rests when idle unless it pads", this::restsWhenIdleUnlessItPads),
                dynamicTest("does not flood after a stall", this::doesNotFloodAfterAStall));
    }

    /** Full and part-filled payloads all leave, also those written while the window was closed. */
    public void sendsAllThatIsWritten() {
        for (SenderHarness end : bothEnds()) {
            end.writePartial();
            assertDrains(end);
            end.setWindowOpen(false);
            for (int i = 0; i < 20; i++) {
                end.writeFull();
            }
            end.writePartial();
            converse(end, 10);
            end.setWindowOpen(true);
            assertDrains(end);
            end.writePartial();
            end.setWindowOpen(false);
            converse(end, 10);
            end.setWindowOpen(true);
            assertDrains(end);
        }
    }

    /** With {@link Capability#MAKES_DUMMIES} it keeps sending though nothing was ever written; without, it never does. */
    public void padsIfAndOnlyIfItSaysSo() {
        for (SenderHarness end : bothEnds()) {
            converse(end, MINUTE);
            int inFirstMinute = end.sent().size();
            converse(end, MINUTE);
            if (pads) {
                assertThat(end.sent().size() - inFirstMinute)
                        .as("padding in the second idle minute of a sender with MAKES_DUMMIES")
                        .isPositive();
            } else {
                assertThat(end.sent().size())
                        .as("padding from a sender without MAKES_DUMMIES")
                        .isZero();
            }
        }
    }

    /** A mix has a sender for each channel, so one with nothing to do must run no timer. */
    public void restsWhenIdleUnlessItPads() {
        if (pads) {
            return;
        }
        for (SenderHarness end : bothEnds()) {
            end.writePartial();
            end.writeFull();
            converse(end, 2 * MINUTE);
            assertThat(end.pendingTimers()).as("timers of an idle sender").isZero();
        }
    }

    /** A sender that wakes after a day does not send a day's padding. */
    public void doesNotFloodAfterAStall() {
        for (SenderHarness end : bothEnds()) {
            converse(end, 10);
            int before = end.sent().size();
            end.stall(Duration.ofDays(1));
            end.advance(Duration.ZERO);
            assertThat(end.sent().size() - before)
                    .as("messages sent at once after a stall")
                    .isLessThan(MAX_BURST);
        }
    }

    private List<SenderHarness> bothEnds() {
        return Arrays.stream(Direction.values())
                .map(direction -> new SenderHarness(plugin, settings, direction, seed))
                .toList();
    }

    private static void assertDrains(SenderHarness end) {
        for (int step = 0; step < 10 * MINUTE && end.unsent() > 0; step++) {
            converse(end, 1);
        }
        assertThat(end.unsent()).as("payloads unsent after ten minutes").isZero();
    }

    /** Time passes while the other end pads, which a sender that waits for it needs. */
    private static void converse(SenderHarness end, int steps) {
        for (int i = 0; i < steps; i++) {
            end.advance(STEP);
            end.receive(true);
        }
    }
}
