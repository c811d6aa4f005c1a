package org.mixloom.testkit.load;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.mixloom.api.NoSettings;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.load.Load;
import org.mixloom.api.load.LoadContext;
import org.mixloom.api.load.LoadPlugin;
import org.mixloom.api.load.Workload;

class LoadContractTest {
    private record Once(Consumer<LoadContext> action) implements LoadPlugin<NoSettings> {
        @Override
        public PluginInfo<NoSettings> info() {
            return new PluginInfo<>("once", "1", "", NoSettings.class);
        }

        @Override
        public Workload prepare(NoSettings settings) {
            return context -> {
                action.accept(context);
                return new Load() {};
            };
        }
    }

    private static LoadContract<NoSettings> of(Consumer<LoadContext> action) {
        return new LoadContract<>(new Once(action), new NoSettings(), 1);
    }

    @TestFactory
    List<DynamicTest> aSoundModelPasses() {
        return of(context -> context.send(1 + context.random().nextInt(100), 0, context.now()))
                .tests();
    }

    @Test
    void silenceAnEmptyMessageAndAFloodFail() {
        assertThatThrownBy(of(context -> {})::sendsMessagesOfLegalSizes).hasMessageContaining("messages of a minute");
        assertThatThrownBy(of(context -> context.send(0, 0, context.now()))::sendsMessagesOfLegalSizes)
                .hasMessageContaining("a message's size");
        assertThatThrownBy(
                        of(context -> IntStream.range(0, 1 << 20).forEach(i -> context.send(1, 0, context.now())))
                                ::sendsMessagesOfLegalSizes)
                .hasMessageContaining("full socket");
    }

    @Test
    void aTimeFromAnotherClockFails() {
        assertThatThrownBy(of(context -> context.send(1, 0, 0))::sendsNothingBeforeItIsDue)
                .hasMessageContaining("was due");
    }

    @Test
    void anUndeclaredReplyFails() {
        assertThatThrownBy(of(context -> context.send(1, 1, context.now()))::asksForRepliesOnlyIfItSaysSo)
                .hasMessageContaining("without DUPLEX");
    }

    @Test
    void stateSharedBetweenRunsFails() {
        var size = new AtomicInteger();
        assertThatThrownBy(
                        of(context -> context.send(size.incrementAndGet(), 0, context.now()))::repeatsWithTheSameSeed)
                .hasMessageContaining("differ");
    }
}
