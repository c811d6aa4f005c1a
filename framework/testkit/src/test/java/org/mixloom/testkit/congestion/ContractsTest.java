package org.mixloom.testkit.congestion;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.mixloom.api.NoSettings;
import org.mixloom.api.Plugin;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.congestion.CongestionControl;
import org.mixloom.api.congestion.CongestionPlugin;
import org.mixloom.api.congestion.Delivery;
import org.mixloom.api.congestion.FlowContext;
import org.mixloom.api.congestion.LossRecovery;
import org.mixloom.api.congestion.RecoveryContext;
import org.mixloom.api.congestion.RecoveryPlugin;

/** The contracts catch plug-ins that break them. */
class ContractsTest {
    private static final NoSettings NONE = new NoSettings();

    private interface Faulty extends Plugin<NoSettings> {
        @Override
        default PluginInfo<NoSettings> info() {
            return new PluginInfo<>("faulty", "1", "", NoSettings.class);
        }

        @Override
        default Traits traits(NoSettings settings) {
            return Traits.of();
        }
    }

    private record Fixed(double window) implements Faulty, CongestionPlugin<NoSettings>, CongestionControl {
        @Override
        public CongestionControl create(NoSettings settings, FlowContext context) {
            return this;
        }

        @Override
        public void acknowledged(Delivery delivery) {}

        @Override
        public void lost(long segment) {}

        @Override
        public void timedOut() {}
    }

    private record Reacting(Consumer<RecoveryContext> toNews) implements Faulty, RecoveryPlugin<NoSettings> {
        @Override
        public LossRecovery create(NoSettings settings, RecoveryContext context) {
            return new LossRecovery() {
                @Override
                public void acknowledged(Delivery delivery) {
                    toNews.accept(context);
                }

                @Override
                public void timedOut(int inARow) {}
            };
        }
    }

    @Test
    void aWindowThatIgnoresThePathIsCaught() {
        assertCaught(contract(500)::fillsAPathWithoutFloodingIt, "mean packets");
        assertCaught(contract(2)::fillsAPathWithoutFloodingIt, "mean packets");
        assertCaught(contract(40)::backsOffAtATimeOutAndRecovers, "after a time-out");
        assertCaught(contract(0.5)::neverStalls, "window");
    }

    @Test
    void aRecoveryThatIsBlindOrHastyIsCaught() {
        var blind = new RecoveryContract<>(new Reacting(context -> {}), NONE, 1);
        assertCaught(blind::findsAGapWithoutATimeOut, "taken for lost");
        assertCaught(blind::resendsAtEveryTimeOut, "is resent");
        var hasty = new RecoveryContract<>(new Reacting(RecoveryContext::loseFirstMissing), NONE, 1);
        assertCaught(hasty::seesNoLossOnACleanPath, "taken for lost");
    }

    private static CongestionContract<NoSettings> contract(double window) {
        return new CongestionContract<>(new Fixed(window), NONE, 1);
    }

    private static void assertCaught(Runnable check, String complaint) {
        assertThatThrownBy(check::run).isInstanceOf(AssertionError.class).hasMessageContaining(complaint);
    }
}
