package org.mixloom.strategy.internal;

import org.mixloom.api.Traits;
import org.mixloom.api.strategy.StrategyPlugin;
import org.mixloom.testkit.strategy.StrategyContract;
import org.mixloom.testkit.strategy.StrategyHarness;

/** A strategy with its settings. */
record Configured<S extends Record>(StrategyPlugin<S> plugin, S settings) {
    static <S extends Record> Configured<S> of(StrategyPlugin<S> plugin, S settings) {
        return new Configured<>(plugin, settings);
    }

    StrategyHarness start(long seed) {
        return new StrategyHarness(plugin, settings, seed);
    }

    StrategyContract<S> contract(long seed) {
        return new StrategyContract<>(plugin, settings, seed);
    }

    Traits traits() {
        return plugin.traits(settings);
    }

    @Override
    public String toString() {
        return plugin.info().name() + " " + settings;
    }
}
