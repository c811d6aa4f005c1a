package org.mixloom.strategy.internal.channel;

import java.time.Duration;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Setting;
import org.mixloom.api.Traits;
import org.mixloom.api.strategy.Strategy;
import org.mixloom.api.strategy.StrategyContext;
import org.mixloom.api.strategy.StrategyPlugin;

/** One cell from every channel, simplified from Pfitzmann, Pfitzmann and Waidner, "ISDN-MIXes" (1991). */
public final class SynchronousBatch implements StrategyPlugin<SynchronousBatch.Settings> {
    public record Settings(
            @Setting(
                    doc = "How long a cell waits for the other channels before link dummies stand in for them.",
                    value = "100ms",
                    min = "1ms",
                    max = "24h")
            Duration timeout,

            @Setting(
                    doc = "The most link dummies a second. A round that would need more waits.",
                    value = "20000",
                    min = "1",
                    max = "100000000")
            int maxDummyRate) {}

    @Override
    public PluginInfo<Settings> info() {
        return new PluginInfo<>(
                "synchronous-batch",
                "1",
                "Releases one cell of every channel together, with link dummies for channels that are late.",
                Settings.class);
    }

    @Override
    public Traits traits(Settings settings) {
        return Rounds.TRAITS;
    }

    @Override
    public Duration typicalDelay(Settings settings) {
        return settings.timeout();
    }

    @Override
    public Strategy create(Settings settings, StrategyContext context) {
        return new Rounds(context, settings.timeout(), settings.maxDummyRate(), Rounds.WhenFull.LEAVE);
    }
}
