package org.mixloom.testkit.strategy;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.mixloom.api.Capability;
import org.mixloom.api.Direction;
import org.mixloom.api.Message;
import org.mixloom.api.NoSettings;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.User;
import org.mixloom.api.strategy.Strategy;
import org.mixloom.api.strategy.StrategyContext;
import org.mixloom.api.strategy.StrategyPlugin;

/** Each check refuses a strategy with the fault that it looks for. */
class StrategyContractTest {
    private static final Traits RELIABLE = Traits.of(Capability.RELIABLE, Capability.CONNECTION_BASED);
    private static final Traits HOLDING = RELIABLE.with(Capability.MAY_HOLD_FOREVER);

    private record Fake(Traits claims, Function<StrategyContext, Strategy> rule) implements StrategyPlugin<NoSettings> {
        @Override
        public PluginInfo<NoSettings> info() {
            return new PluginInfo<>("fake", "1", "A strategy under test.", NoSettings.class);
        }

        @Override
        public Traits traits(NoSettings settings) {
            return claims;
        }

        @Override
        public Strategy create(NoSettings settings, StrategyContext context) {
            return rule.apply(context);
        }
    }

    private static StrategyContract<NoSettings> contract(Traits claims, Function<StrategyContext, Strategy> rule) {
        return new StrategyContract<>(new Fake(claims, rule), new NoSettings(), 1);
    }

    /** Says that it draws uniformly, and acts on every tenth arrival. */
    private static Strategy batchOfTen(Consumer<List<Message>> fire) {
        return new Strategy() {
            private final List<Message> held = new ArrayList<>();

            @Override
            public void accept(Message message) {
                held.add(message);
                if (held.size() == 10) {
                    fire.accept(held);
                    held.clear();
                }
            }

            @Override
            public OptionalDouble releaseWeight(long heldNanos) {
                return OptionalDouble.of(1);
            }
        };
    }

    private static Strategy shuffling(StrategyContext context, Random random) {
        return batchOfTen(batch -> {
            Collections.shuffle(batch, random);
            batch.forEach(context::release);
        });
    }

    private static void assertRefused(Runnable check, String because) {
        assertThatThrownBy(check::run).isInstanceOf(AssertionError.class).hasMessageContaining(because);
    }

    @TestFactory
    List<DynamicTest> anHonestStrategyPasses() {
        return contract(HOLDING, context -> shuffling(context, context.random()))
                .tests();
    }

    @Test
    void refusesOneThatForgetsWhatItRetains() {
        var contract = contract(
                HOLDING, context -> batchOfTen(batch -> batch.subList(0, 9).forEach(context::release)));
        assertRefused(contract::losesAndDoublesNothing, "neither released nor dropped");
    }

    @Test
    void refusesOneThatDoubles() {
        var contract = contract(RELIABLE, context -> message -> {
            context.release(message);
            context.release(message);
        });
        assertRefused(contract::losesAndDoublesNothing, "twice");
    }

    @Test
    void allowsOnlyDeclaredDrops() {
        Function<StrategyContext, Strategy> dropping = context -> message -> context.drop(message, "whim");
        assertRefused(contract(RELIABLE, dropping)::losesAndDoublesNothing, "RELIABLE");
        contract(Traits.of(), dropping).losesAndDoublesNothing();
    }

    @Test
    void refusesAShuffleThatClaimsToKeepOrder() {
        var contract =
                contract(HOLDING.with(Capability.ORDER_PRESERVING), context -> shuffling(context, context.random()));
        assertRefused(contract::keepsOrderIfItSaysSo, "ORDER_PRESERVING");
    }

    @Test
    void refusesAnUndeclaredThreshold() {
        var contract = contract(RELIABLE, context -> shuffling(context, context.random()));
        assertRefused(contract::leavesNothingStuckUnlessItSaysSo, "MAY_HOLD_FOREVER");
    }

    @Test
    void refusesUndeclaredPadding() {
        var contract = contract(RELIABLE, context -> message -> {
            if (message.user() != null) {
                context.dummy(message.user(), message.direction());
            }
            context.release(message);
        });
        assertRefused(contract::padsOnlyIfItSaysSo, "MAKES_DUMMIES");
    }

    @Test
    void refusesPaddingOfAChannelThatIsNotThere() {
        var contract = contract(RELIABLE, context -> message -> context.dummy(new User(), Direction.REPLY));
        assertRefused(contract::losesAndDoublesNothing, "has not joined");
    }

    @Test
    void refusesArrivalOrder() {
        var contract = contract(HOLDING, context -> batchOfTen(batch -> batch.forEach(context::release)));
        assertRefused(contract::releasesByItsStatedWeights, "chi-square");
    }

    @Test
    void refusesAUniformDelayThatClaimsEqualWeights() {
        var contract = contract(RELIABLE, context -> new Strategy() {
            @Override
            public void accept(Message message) {
                context.schedule(context.random().nextLong(200_000_000), () -> context.release(message));
            }

            @Override
            public OptionalDouble releaseWeight(long heldNanos) {
                return OptionalDouble.of(1);
            }
        });
        assertRefused(contract::releasesByItsStatedWeights, "chi-square");
    }

    @Test
    void refusesAGeneratorOfItsOwn() {
        var own = new Random(7);
        assertRefused(contract(HOLDING, context -> shuffling(context, own))::repeatsWithTheSameSeed, "same seed");
    }
}
