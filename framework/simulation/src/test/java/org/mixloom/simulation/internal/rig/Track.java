package org.mixloom.simulation.internal.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.mixloom.api.socket.Destination;
import org.mixloom.core.internal.client.Client;
import org.mixloom.core.internal.mix.Mix;
import org.mixloom.core.internal.settings.Key;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.Resources;
import org.mixloom.simulation.internal.Simulation;
import org.mixloom.simulation.internal.Simulation.NodeOptions;
import org.mixloom.simulation.internal.Simulation.Running;
import org.mixloom.simulation.internal.link.LinkRule;
import org.mixloom.simulation.internal.standin.StandIn;

/** A simulated cascade with link models, for streams that must live with loss and reordering. */
public final class Track {
    public static final String CHANNELS = "recoding.plugin = rsa-aes-loss-tolerant-channel\n";
    public static final String PACKETS = "recoding { plugin = sphinx, payload-size = 2048 }\n";
    public static final String LOSSY = "client-link.plugin = lossy, mix-link.plugin = lossy\n";
    public static final String MIXING = "strategy { plugin = poisson, mean-delay = 5ms }\n";

    public final NetworkSettings settings;
    public final Simulation simulation;
    public final List<Running<Mix>> mixes = new ArrayList<>();
    public final List<Running<Client>> clients = new ArrayList<>();
    public final Tap tap = new Tap();
    private final NodeOptions options = NodeOptions.of(Lab.BINDER.bind(Resources.class, ""));
    private int lastPort = 100;

    /** Starts the mixes and one client, whose link the tap sits on. */
    public Track(String network, long seed, String... links) {
        this(SharedKeys.in(Lab.BINDER.bind(NetworkSettings.class, network)), seed, links);
    }

    /** The same with a stand-in for the recoding, which has its sizes and costs next to nothing. */
    public static Track withoutCryptography(String network, long seed, String... links) {
        NetworkSettings real = Lab.BINDER.bind(NetworkSettings.class, network);
        return new Track(Key.with(real, "recoding", StandIn.of(real, false).orElseThrow()), seed, links);
    }

    private Track(NetworkSettings settings, long seed, String... links) {
        this.settings = settings;
        simulation = new Simulation(
                settings,
                seed,
                Arrays.stream(links)
                        .map(rule -> Lab.BINDER.bind(LinkRule.class, rule))
                        .toList());
        for (int index = 0; index < settings.mixes(); index++) {
            mixes.add(simulation.startMix(index, options));
        }
        runFor(Duration.ofSeconds(1));
        start(options.wiredBy(tap::wrap));
    }

    public Running<Client> addClient() {
        return start(options);
    }

    public Running<Client> client() {
        return clients.get(0);
    }

    public Running<Mix> exit() {
        return mixes.get(mixes.size() - 1);
    }

    /** Joins two talkers by a stream, and returns the client's. */
    public Talker join(Running<Client> client, Talker atClient, Talker atMix) {
        exit().node().ports().listen(++lastPort, (stream, user) -> atMix.start(stream));
        return atClient.start(client.node().sockets().openStream(Destination.anyMix(lastPort), atClient));
    }

    public Talker download(Running<Client> client, long bytes) {
        return join(client, Talker.sending(0), Talker.sending(bytes));
    }

    public void runUntil(BooleanSupplier condition) {
        assertThat(simulation.clock().runUntil(condition, Duration.ofHours(1)))
                .as(() -> "the condition came true; " + this)
                .isTrue();
    }

    public void runFor(Duration span) {
        simulation.clock().runFor(span);
    }

    public long now() {
        return simulation.clock().now();
    }

    public static long count(Running<?> node, String name) {
        return node.counters().counts().getOrDefault(name, 0L);
    }

    public static long drops(Running<?> node, String reason) {
        return node.counters().drops().getOrDefault(reason, 0L);
    }

    @Override
    public String toString() {
        return "client " + client().counters().counts() + client().counters().drops() + ", exit "
                + exit().counters().counts() + exit().counters().drops();
    }

    private Running<Client> start(NodeOptions with) {
        Running<Client> client = simulation.startClient(with);
        clients.add(client);
        runUntil(client.node().ready()::isDone);
        return client;
    }
}
