package org.mixloom.strategy.internal;

import java.util.OptionalDouble;
import org.mixloom.api.Message;
import org.mixloom.api.NoSettings;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.strategy.Strategy;
import org.mixloom.api.strategy.StrategyContext;
import org.mixloom.api.strategy.StrategyPlugin;

/** Forwards at once, as an onion router does. */
public final class NoDelay implements StrategyPlugin<NoSettings> {
    @Override
    public PluginInfo<NoSettings> info() {
        return new PluginInfo<>(
                "no-delay", "1", "Forwards each message at once; does not resist timing analysis.", NoSettings.class);
    }

    @Override
    public Traits traits(NoSettings settings) {
        return CommonTraits.ORDERED;
    }

    @Override
    public Strategy create(NoSettings settings, StrategyContext context) {
        return new Strategy() {
            @Override
            public void accept(Message message) {
                context.release(message);
            }

            @Override
            public OptionalDouble releaseWeight(long heldNanos) {
                return OptionalDouble.of(1);
            }
        };
    }
}
