package org.mixloom.strategy.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.mixloom.api.Plugin;
import org.mixloom.api.strategy.StrategyPlugin;

class ContractsTest {
    @TestFactory
    Stream<DynamicContainer> everyStrategyKeepsTheContract() {
        // With the smallest settings nothing is retained, so most strategies also promise that nothing sticks.
        return Stream.of(Strategies.USUAL, new Strategies(1, 0, Duration.ofMillis(1), 0.3))
                .flatMap(strategies -> strategies.all().stream())
                .map(strategy -> dynamicContainer(
                        strategy.toString(), strategy.contract(1).tests()));
    }

    @Test
    void everyInstalledStrategyIsTestedHereAndTheReverse() {
        List<String> installed = new ArrayList<>();
        for (Plugin<?> plugin : ServiceLoader.load(Plugin.class)) {
            if (plugin instanceof StrategyPlugin) {
                installed.add(plugin.info().name());
            }
        }
        assertThat(installed)
                .hasSameElementsAs(Strategies.USUAL.all().stream()
                        .map(each -> each.plugin().info().name())
                        .toList());
    }
}
