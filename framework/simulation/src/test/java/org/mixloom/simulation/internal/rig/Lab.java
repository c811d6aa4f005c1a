package org.mixloom.simulation.internal.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.KeyPair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.mixloom.api.Capability;
import org.mixloom.api.NoSettings;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.socket.Sockets;
import org.mixloom.api.transport.Transport;
import org.mixloom.api.transport.TransportContext;
import org.mixloom.api.transport.TransportPlugin;
import org.mixloom.core.internal.client.Client;
import org.mixloom.core.internal.mix.Mix;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.Resources;
import org.mixloom.simulation.internal.Simulation;
import org.mixloom.simulation.internal.Simulation.NodeOptions;
import org.mixloom.simulation.internal.Simulation.Running;
import org.mixloom.testkit.transport.TransportRig;

/** A simulated network with the real plug-ins, one client, and a tap on every node's links. */
public final class Lab {
    public static final int ECHO = 7;
    public static final Binder BINDER = new Binder(Plugins.discover(List.of()).with(new StandInTransport()));

    public final NetworkSettings settings;
    public final Simulation simulation;
    public final List<Running<Mix>> mixes = new ArrayList<>();
    public final List<Tap> taps = new ArrayList<>();
    public final Tap clientTap = new Tap();
    public final NodeOptions options;
    public Running<Client> client;
    private final List<KeyPair> linkKeys;

    public Lab(String network) {
        this(network, "", 1);
    }

    public Lab(String network, String node, long seed) {
        this(SharedKeys.in(BINDER.bind(NetworkSettings.class, network)), BINDER.bind(Resources.class, node), seed);
    }

    public Lab(NetworkSettings settings, Resources resources, long seed) {
        this(settings, resources, seed, 0);
    }

    Lab(NetworkSettings settings, Resources resources, long seed, long order) {
        this(settings, resources, seed, order, List.of());
    }

    /** For whoever starts thousands: these labs share their link keys, which are most of what a mix's start costs. */
    public static Lab quick(NetworkSettings settings, Resources resources) {
        return new Lab(settings, resources, 1, 0, Shared.LINK_KEYS);
    }

    public static Lab quick(NetworkSettings settings) {
        return quick(settings, Shared.RESOURCES);
    }

    private static final class Shared {
        static final List<KeyPair> LINK_KEYS =
                Stream.generate(TransportRig::newKey).limit(4).toList();
        static final Resources RESOURCES = BINDER.bind(Resources.class, "replay-capacity = 1000");
    }

    private Lab(NetworkSettings settings, Resources resources, long seed, long order, List<KeyPair> linkKeys) {
        this.linkKeys = linkKeys;
        this.settings = settings;
        options = NodeOptions.of(resources);
        simulation = new Simulation(settings, seed, Duration.ofMillis(2));
        if (order != 0) {
            simulation.clock().shuffleLanes(order);
        }
        for (int index = 0; index < settings.mixes(); index++) {
            taps.add(new Tap());
            mixes.add(null);
            startMix(index, options);
        }
        runFor(Duration.ofMillis(100));
        client = simulation.startClient(options.wiredBy(clientTap::wrap));
        runUntil(client.node().ready()::isDone);
    }

    /** Starts a mix, with an echo service for streams and for datagrams. */
    public void startMix(int index, NodeOptions with) {
        Optional<KeyPair> key = linkKeys.stream().skip(index).findFirst();
        Running<Mix> mix = simulation.startMix(index, with.wiredBy(taps.get(index)::wrap), null, key);
        mix.node().ports().listen(ECHO, (stream, user) -> Talker.echo(stream));
        mix.node().ports().listenDatagrams(ECHO, (socket, user) -> socket::send);
        mixes.set(index, mix);
    }

    public Running<Mix> last() {
        return mixes.get(mixes.size() - 1);
    }

    public Sockets sockets() {
        return client.node().sockets();
    }

    /** Opens a stream from the client. */
    public Talker connect(Destination destination, Talker talker) {
        return talker.start(sockets().openStream(destination, talker));
    }

    /** Joins two talkers by a stream to a port of their own on the last mix. */
    public void join(int port, Talker atClient, Talker atMix) {
        last().node().ports().listen(port, (stream, user) -> atMix.start(stream));
        connect(Destination.anyMix(port), atClient);
    }

    /** Sends that many bytes to the echo service, and checks that they all come back. */
    public void assertEchoes(int bytes) {
        Talker talker = connect(Destination.anyMix(ECHO), Talker.sending(bytes));
        runUntil(talker::isDone);
        talker.assertReceivedWhole(bytes);
    }

    public void runUntil(BooleanSupplier condition) {
        assertThat(simulation.clock().runUntil(condition, Duration.ofMinutes(10)))
                .as(() -> "the condition came true; drops: " + drops())
                .isTrue();
    }

    public void runFor(Duration span) {
        simulation.clock().runFor(span);
    }

    public Duration now() {
        return Duration.ofNanos(simulation.clock().now());
    }

    /** The drops of each mix, and then of the client. */
    public List<SortedMap<String, Long>> drops() {
        var all = new ArrayList<SortedMap<String, Long>>();
        mixes.forEach(mix -> all.add(mix.counters().drops()));
        all.add(client.counters().drops());
        return all;
    }

    /** Only its name and traits count, since simulated links are the simulation's own. */
    private static final class StandInTransport implements TransportPlugin<NoSettings> {
        @Override
        public PluginInfo<NoSettings> info() {
            return new PluginInfo<>("lossy", "1", "Promises nothing.", NoSettings.class);
        }

        @Override
        public Traits traits(NoSettings settings) {
            return Traits.of(Capability.DUPLEX, Capability.CONNECTION_BASED);
        }

        @Override
        public Transport create(NoSettings settings, TransportContext context) {
            throw new UnsupportedOperationException();
        }
    }
}
