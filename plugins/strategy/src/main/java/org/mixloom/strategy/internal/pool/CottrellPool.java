package org.mixloom.strategy.internal.pool;

import org.mixloom.api.PluginInfo;
import org.mixloom.api.Setting;
import org.mixloom.api.Traits;
import org.mixloom.api.strategy.Strategy;
import org.mixloom.api.strategy.StrategyContext;
import org.mixloom.api.strategy.StrategyPlugin;
import org.mixloom.strategy.internal.CommonTraits;

/** The pool of Cottrell, "Mixmaster and Remailer Attacks" (1995): a threshold pool that releases one at a time. */
public final class CottrellPool implements StrategyPlugin<CottrellPool.Settings> {
    public record Settings(
            @Setting(doc = "How many messages always stay.", value = "100", min = "0", max = "10000000")
            int poolSize) {}

    @Override
    public PluginInfo<Settings> info() {
        return new PluginInfo<>(
                "cottrell-pool",
                "1",
                "Once the pool is full, each arrival releases a random message, perhaps itself.",
                Settings.class);
    }

    @Override
    public Traits traits(Settings settings) {
        return CommonTraits.holdingIf(settings.poolSize() > 0, CommonTraits.LOSSLESS);
    }

    @Override
    public Strategy create(Settings settings, StrategyContext context) {
        return new ThresholdPool().create(new ThresholdPool.Settings(1, settings.poolSize()), context);
    }
}
