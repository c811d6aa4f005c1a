package org.mixloom.simulation.internal.cascade;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mixloom.api.Bytes;
import org.mixloom.api.Capability;
import org.mixloom.api.Direction;
import org.mixloom.api.Hop;
import org.mixloom.api.Message;
import org.mixloom.api.NoSettings;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.recoding.ChannelCoder;
import org.mixloom.api.recoding.ChannelRecoding;
import org.mixloom.api.recoding.Recoder;
import org.mixloom.api.recoding.RecoderContext;
import org.mixloom.api.recoding.Recoding;
import org.mixloom.api.recoding.RecodingPlugin;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.strategy.Strategy;
import org.mixloom.api.strategy.StrategyContext;
import org.mixloom.api.strategy.StrategyPlugin;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.Resources;
import org.mixloom.simulation.internal.rig.Lab;
import org.mixloom.simulation.internal.rig.Talker;

/** A plug-in that throws at a mix costs the one channel, which is reset and never ends cleanly. */
class PluginFaultsTest {
    private enum Place {
        SET_UP,
        RECODER,
        STRATEGY
    }

    private Place failsNext;

    @ParameterizedTest
    @EnumSource
    void onlyTheChannelThatMetTheFaultIsLost(Place place) {
        var binder = new Binder(Plugins.discover(List.of()).with(new Scheme()).with(new Pool()));
        var lab = new Lab(
                binder.bind(NetworkSettings.class, "mixes = 1, recoding = faulty-scheme, strategy = faulty-pool"),
                binder.bind(Resources.class, "replay-capacity = 1000"),
                1);
        Talker bystander =
                lab.connect(Destination.anyMix(Lab.ECHO), Talker.sending(5000).onlyAfterTheEnd());
        lab.runFor(Duration.ofSeconds(1));
        if (place == Place.SET_UP) {
            failsNext = place;
        }
        Talker victim = lab.connect(
                Destination.anyMix(Lab.ECHO).isolatedBy("victim"),
                Talker.sending(5000).onlyAfterTheEnd());
        lab.runFor(Duration.ofSeconds(1));
        if (place != Place.SET_UP) {
            failsNext = place;
            victim.onEnd();
            lab.runUntil(() -> victim.reset != null);
            assertThat(victim.received).isZero();
        }

        assertThat(lab.drops().get(0)).containsEntry("plug-in-fault", 1L);
        assertThat(lab.last().counters().counts())
                .containsEntry(place == Place.STRATEGY ? "faults.faulty-pool" : "faults.faulty-scheme", 1L);
        bystander.onEnd();
        lab.runUntil(() -> bystander.received == 5000);
        assertThat(bystander.reset).isNull();
        lab.assertEchoes(1000);
    }

    private void reach(Place place) {
        if (failsNext == place) {
            failsNext = null;
            throw new IllegalStateException("a bug");
        }
    }

    private final class Pool implements StrategyPlugin<NoSettings> {
        @Override
        public PluginInfo<NoSettings> info() {
            return new PluginInfo<>("faulty-pool", "1", "Releases at once, or throws.", NoSettings.class);
        }

        @Override
        public Traits traits(NoSettings settings) {
            return Traits.of(Capability.DUPLEX, Capability.RELIABLE, Capability.ORDER_PRESERVING);
        }

        @Override
        public Strategy create(NoSettings settings, StrategyContext context) {
            return message -> {
                reach(Place.STRATEGY);
                context.release(message);
            };
        }
    }

    /** The scheme {@code none}, with a mix side that has work for the set-up threads. */
    private final class Scheme implements RecodingPlugin<NoSettings>, ChannelRecoding<Bytes> {
        private final NetworkSettings plain = Lab.BINDER.bind(NetworkSettings.class, "recoding.plugin = none");

        @Override
        public PluginInfo<NoSettings> info() {
            return new PluginInfo<>("faulty-scheme", "1", "Changes nothing, or throws.", NoSettings.class);
        }

        @Override
        public Traits traits(NoSettings settings) {
            return plain.recoding().traits();
        }

        @Override
        public Recoding<?> create(NoSettings settings, int hops) {
            return this;
        }

        @Override
        public Recoder recoder(RecoderContext<Bytes> context) {
            return message -> {
                if (message.type() == Message.Type.SET_UP) {
                    context.setUp(
                            message.user(),
                            () -> {
                                reach(Place.SET_UP);
                                return message;
                            },
                            context::forward);
                } else {
                    reach(Place.RECODER);
                    context.forward(message);
                }
            };
        }

        @Override
        public ChannelCoder open(List<Hop> route, SecureRandom random) throws RefusedException {
            return ((ChannelRecoding<?>) plain.scheme()).open(route, random);
        }

        @Override
        public int setUpCells() {
            return 1;
        }

        @Override
        public int payloadSize() {
            return plain.scheme().payloadSize();
        }

        @Override
        public int size(Direction direction, int position) {
            return payloadSize();
        }

        @Override
        public Keys<Bytes> generateKeys(SecureRandom random) {
            return new Keys<>(Bytes.fromHex("01"), Bytes.EMPTY);
        }

        @Override
        public void erase(Bytes privateKey) {}
    }
}
