package org.mixloom.testkit.strategy;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.mixloom.api.Capability;
import org.mixloom.api.NoSettings;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.strategy.Sender;
import org.mixloom.api.strategy.SenderContext;
import org.mixloom.api.strategy.SenderContext.Backlog;
import org.mixloom.api.strategy.SenderPlugin;

/** Each check refuses a sender with the fault that it looks for. */
class SenderContractTest {
    private static final long SECOND = 1_000_000_000;
    private static final Traits PADS = Traits.of(Capability.MAKES_DUMMIES);

    private record Faulty(Traits claims, Function<SenderContext, Sender> rule) implements SenderPlugin<NoSettings> {
        @Override
        public Sender create(NoSettings settings, SenderContext context) {
            return rule.apply(context);
        }

        @Override
        public Traits traits(NoSettings settings) {
            return claims;
        }

        @Override
        public PluginInfo<NoSettings> info() {
            return new PluginInfo<>("faulty", "1", "A sender under test.", NoSettings.class);
        }

        SenderContract<NoSettings> contract() {
            return new SenderContract<>(this, new NoSettings(), 1);
        }
    }

    /** Runs the task every second, and makes up for every second missed. */
    private static Sender everySecond(SenderContext context, long due, Runnable task) {
        context.schedule(due - context.now(), () -> {
            task.run();
            everySecond(context, due + SECOND, task);
        });
        return () -> {};
    }

    @Test
    void refusesOneThatNeverSendsAPartFilledPayload() {
        var sender = new Faulty(Traits.of(), context -> () -> {
            while (context.backlog() == Backlog.READY) {
                context.send();
            }
        });
        assertThatThrownBy(sender.contract()::sendsAllThatIsWritten).hasMessageContaining("payloads unsent");
    }

    @Test
    void refusesPaddingThatIsOnlyClaimed() {
        var sender = new Faulty(PADS, context -> context::send);
        assertThatThrownBy(sender.contract()::padsIfAndOnlyIfItSaysSo).hasMessageContaining("with MAKES_DUMMIES");
    }

    @Test
    void refusesUndeclaredPadding() {
        var sender = new Faulty(Traits.of(), context -> everySecond(context, context.now(), context::dummy));
        assertThatThrownBy(sender.contract()::padsIfAndOnlyIfItSaysSo).hasMessageContaining("without MAKES_DUMMIES");
    }

    @Test
    void refusesOneThatPolls() {
        var sender = new Faulty(Traits.of(), context -> everySecond(context, context.now(), context::send));
        assertThatThrownBy(sender.contract()::restsWhenIdleUnlessItPads).hasMessageContaining("timers of an idle");
    }

    @Test
    void refusesOneThatMakesUpForEveryTickMissed() {
        var sender = new Faulty(PADS, context -> everySecond(context, context.now(), context::dummy));
        assertThatThrownBy(sender.contract()::doesNotFloodAfterAStall).hasMessageContaining("after a stall");
    }
}
