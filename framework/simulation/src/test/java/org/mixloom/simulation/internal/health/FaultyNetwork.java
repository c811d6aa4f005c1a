package org.mixloom.simulation.internal.health;

import java.io.IOException;
import java.security.KeyPair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.mixloom.api.Bytes;
import org.mixloom.api.HostPort;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Transport;
import org.mixloom.core.internal.driver.Counters;
import org.mixloom.core.internal.environment.Environment;
import org.mixloom.core.internal.link.LinkMeter;
import org.mixloom.core.internal.link.TrafficTotals;
import org.mixloom.core.internal.link.Transports;
import org.mixloom.core.internal.mix.Mix;
import org.mixloom.core.internal.probe.Prober;
import org.mixloom.core.internal.probe.TestResult;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.Resources;
import org.mixloom.simulation.internal.Simulation;
import org.mixloom.simulation.internal.Simulation.NodeOptions;
import org.mixloom.simulation.internal.link.Place;
import org.mixloom.simulation.internal.rig.Lab;
import org.mixloom.simulation.internal.rig.Tap;

/** Metered mixes in virtual time, between which frames can be made to vanish. */
final class FaultyNetwork {
    final NetworkSettings settings;
    final Simulation simulation;
    final List<LinkMeter> meters = new ArrayList<>();
    final List<Mix> mixes = new ArrayList<>();
    final List<Counters> counters = new ArrayList<>();
    final NodeOptions options = NodeOptions.of(Lab.BINDER.bind(Resources.class, ""));

    /** By the mixes' indices. */
    BiPredicate<Integer, Integer> cut = (one, other) -> false;

    UnaryOperator<Transport> atEntries = UnaryOperator.identity();

    FaultyNetwork(String network, long seed) {
        settings = Lab.BINDER.bind(NetworkSettings.class, network);
        simulation = new Simulation(settings, seed, Duration.ofMillis(10));
    }

    FaultyNetwork start() {
        for (int index = 0; index < settings.mixes(); index++) {
            int self = index;
            var meter = new LinkMeter(client().newScope("meter"), new TrafficTotals());
            var mix = simulation.startMix(index, options.wiredBy(plain -> {
                Transport cuttable = cuttable(plain, self);
                return atEntries.apply(
                        meter.over(new Transports(cuttable, cuttable)).mixLink());
            }));
            meters.add(meter);
            mixes.add(mix.node());
            counters.add(mix.counters());
        }
        return this;
    }

    Environment client() {
        return simulation.clientEnvironment(options, Place.ofClient(""), settings, new Counters());
    }

    Prober prober() {
        return prober(new Tap(), new Counters());
    }

    Prober prober(Tap tap, Counters own) {
        var meter = new LinkMeter(client().newScope("meter"), new TrafficTotals());
        NodeOptions metered = options.wiredBy(
                plain -> meter.over(new Transports(tap.wrap(plain), plain)).clientLink());
        return Prober.start(simulation.clientEnvironment(metered, Place.ofClient(""), settings, own), meter, 20);
    }

    void run(int seconds) {
        simulation.clock().runFor(Duration.ofSeconds(seconds));
    }

    /** The failing links or cascades, as sets of indices. */
    Set<Set<Integer>> failing(Prober prober) {
        return prober.results().stream()
                .filter(TestResult::failing)
                .map(result -> result.mixes().stream()
                        .map(simulation.mixIds()::indexOf)
                        .collect(Collectors.toSet()))
                .collect(Collectors.toSet());
    }

    private Transport cuttable(Transport inner, int self) {
        return new Transport() {
            @Override
            public Listener listen(HostPort address, KeyPair linkKey, Acceptor acceptor) throws IOException {
                return inner.listen(address, linkKey, acceptor);
            }

            @Override
            public void dial(HostPort address, Bytes peerKey, KeyPair linkKey, LinkHandler handler) {
                int peer = Integer.parseInt(address.host().substring("mix-".length())) - 1;
                BooleanSupplier lost = () -> cut.test(self, peer) || cut.test(peer, self);
                inner.dial(address, peerKey, linkKey, new LinkHandler() {
                    @Override
                    public void opened(Link link) {
                        handler.opened(link);
                    }

                    @Override
                    public boolean received(List<Frame> frames) {
                        return lost.getAsBoolean() || handler.received(frames);
                    }

                    @Override
                    public List<Frame> poll(int maxBytes) {
                        List<Frame> frames = handler.poll(maxBytes);
                        while (!frames.isEmpty() && lost.getAsBoolean()) {
                            frames = handler.poll(maxBytes);
                        }
                        return frames;
                    }

                    @Override
                    public void closed(String cause) {
                        handler.closed(cause);
                    }
                });
            }

            @Override
            public void close() {
                inner.close();
            }
        };
    }
}
