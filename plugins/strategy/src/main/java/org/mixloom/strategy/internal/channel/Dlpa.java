package org.mixloom.strategy.internal.channel;

import java.time.Duration;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Setting;
import org.mixloom.api.Traits;
import org.mixloom.api.strategy.Strategy;
import org.mixloom.api.strategy.StrategyContext;
import org.mixloom.api.strategy.StrategyPlugin;

/** Wang, Motani and Srinivasan, "Dependent Link Padding Algorithms for Low Latency Anonymity Systems" (2008). */
public final class Dlpa implements StrategyPlugin<Dlpa.Settings> {
    public record Settings(
            @Setting(doc = "How long after its first cell a slot is sent.", value = "100ms", min = "1ms", max = "24h")
            Duration maxDelay,

            @Setting(
                    doc = "The most link dummies a second. A round that would need more waits.",
                    value = "20000",
                    min = "1",
                    max = "100000000")
            int maxDummyRate) {}

    @Override
    public PluginInfo<Settings> info() {
        return new PluginInfo<>(
                "dlpa",
                "1",
                "Gives all channels the same sending times within a delay bound, with as few link dummies as that needs.",
                Settings.class);
    }

    @Override
    public Traits traits(Settings settings) {
        return Rounds.TRAITS;
    }

    @Override
    public Duration typicalDelay(Settings settings) {
        return settings.maxDelay();
    }

    @Override
    public Strategy create(Settings settings, StrategyContext context) {
        return new Rounds(context, settings.maxDelay(), settings.maxDummyRate(), Rounds.WhenFull.WAIT);
    }
}
