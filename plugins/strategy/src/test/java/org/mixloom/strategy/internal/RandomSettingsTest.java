package org.mixloom.strategy.internal;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;

class RandomSettingsTest {
    @Property(tries = 10, seed = "1")
    void nothingIsLostDoubledReorderedOrStuckWhateverTheSettings(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 60) int threshold,
            @ForAll @IntRange(max = 40) int poolSize,
            @ForAll @IntRange(min = 1, max = 5_000) int millis,
            @ForAll @DoubleRange(min = 0.05, max = 1) double fraction) {
        for (var strategy : new Strategies(threshold, poolSize, Duration.ofMillis(millis), fraction).all()) {
            var contract = strategy.contract(seed);
            contract.losesAndDoublesNothing();
            contract.keepsOrderIfItSaysSo();
            contract.leavesNothingStuckUnlessItSaysSo();
        }
    }
}
