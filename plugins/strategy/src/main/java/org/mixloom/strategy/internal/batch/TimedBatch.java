package org.mixloom.strategy.internal.batch;

import java.time.Duration;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Setting;
import org.mixloom.api.Traits;
import org.mixloom.api.strategy.Strategy;
import org.mixloom.api.strategy.StrategyContext;
import org.mixloom.api.strategy.StrategyPlugin;
import org.mixloom.strategy.internal.CommonTraits;
import org.mixloom.strategy.internal.Ticker;

/** The timed mix of Serjantov, Dingledine and Syverson, "From a Trickle to a Flood" (2002). */
public final class TimedBatch implements StrategyPlugin<TimedBatch.Settings> {
    public record Settings(
            @Setting(doc = "The time between batches.", value = "10ms", min = "1ms", max = "24h")
            Duration interval) {}

    @Override
    public PluginInfo<Settings> info() {
        return new PluginInfo<>("timed-batch", "1", "Releases everything at fixed ticks, shuffled.", Settings.class);
    }

    @Override
    public Traits traits(Settings settings) {
        return CommonTraits.ORDERED;
    }

    @Override
    public Duration typicalDelay(Settings settings) {
        return settings.interval().dividedBy(2);
    }

    @Override
    public Strategy create(Settings settings, StrategyContext context) {
        return new Batch(context) {
            private final Ticker ticker = new Ticker(context, settings.interval(), this::flush);

            @Override
            void arrived(int size) {
                ticker.request();
            }
        };
    }
}
