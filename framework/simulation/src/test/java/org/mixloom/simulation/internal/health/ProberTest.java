package org.mixloom.simulation.internal.health;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.api.Bytes;
import org.mixloom.api.Direction;
import org.mixloom.api.HostPort;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.directory.Descriptor;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.directory.NetworkView;
import org.mixloom.core.internal.driver.Counters;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.link.TokenGate;
import org.mixloom.core.internal.probe.ProbeRoutes;
import org.mixloom.core.internal.probe.Prober;
import org.mixloom.simulation.internal.rig.Tap;

class ProberTest {
    private static final String PACKETS =
            "recoding { plugin = sphinx, payload-size = 2048 }, strategy { plugin = stop-and-go, mean-delay = 50ms }, hops = 3, ";

    /** Mixes 0 and 3 are entries, 1 and 4 the middle, and 2 and 5 the ends. */
    private static final String LAYERS = PACKETS + "topology = stratified, mixes = 6";

    @ParameterizedTest
    @ValueSource(strings = {LAYERS, PACKETS + "topology = free-route, mixes = 4"})
    void theOneCutLinkIsMarkedWithinTwentySecondsAndClearedWhenItHeals(String settings) {
        var network = new FaultyNetwork(settings, 1).start();
        Prober prober = network.prober();
        network.run(10);
        assertThat(prober.results()).isNotEmpty().allMatch(result -> result.returned() == result.sent());

        network.cut = (one, other) -> one == 1 && other == 2;
        for (int second = 0; second < 20; second++) {
            network.run(1);
            assertThat(network.failing(prober)).isSubsetOf(Set.of(Set.of(1, 2)));
        }
        assertThat(network.failing(prober)).hasSize(1);

        network.cut = (one, other) -> false;
        network.run(25);
        assertThat(network.failing(prober)).isEmpty();
    }

    @Test
    void allLinksOfAMixThatPassesNothingAreMarkedAndNoOthers() {
        var network = new FaultyNetwork(LAYERS, 2).start();
        Prober prober = network.prober();
        network.run(10);
        network.cut = (one, other) -> one == 4;
        network.run(20);
        assertThat(network.failing(prober))
                .containsExactlyInAnyOrder(Set.of(0, 4), Set.of(3, 4), Set.of(4, 2), Set.of(4, 5));
    }

    @Test
    void aLargeNetworkIsTestedOnlyInPart() {
        var network = new FaultyNetwork(PACKETS + "topology = free-route, mixes = 150", 5);
        var descriptors = network.simulation.mixIds().stream()
                .collect(Collectors.toMap(
                        mix -> mix,
                        mix -> new Descriptor(
                                mix,
                                new HostPort("mix", 1),
                                new HostPort("mix", 1),
                                Bytes.EMPTY,
                                Map.of(),
                                List.of(),
                                Instant.MAX)));
        var admitted = descriptors.keySet().stream()
                .map(mix -> new Directory.Admitted(mix, Optional.empty()))
                .toList();
        assertThat(new ProbeRoutes(
                                new NetworkView(new Directory(1, Instant.MAX, "", admitted, List.of(), descriptors)),
                                network.settings)
                        .links())
                .hasSize(10_000);
    }

    @Test
    void testsThatNeverReturnAreBoundedAndTestingGoesOnAfterThem() {
        var network = new FaultyNetwork(
                        LAYERS + ", recoding { plugin = none, channels = false }, strategy = null"
                                + ", strategy { plugin = poisson, mean-delay = 40s }",
                        6)
                .start();
        var tap = new Tap();
        var sent = new ArrayList<Frame>();
        tap.sending = frame -> frame.type() == Frame.Type.DATA && sent.add(frame) ? List.of() : List.of(frame);
        Prober prober = network.prober(tap, new Counters());
        // A test waits 1,204 s, and five leave each second.
        network.run(1100);
        assertThat(sent).hasSize(4096);

        tap.sending = List::of;
        network.run(1600);
        assertThat(prober.results()).hasSize(8).anyMatch(result -> result.returned() > 0);
    }

    @Test
    void anEntryThatDoesNotReadCostsOnlyTheTestsThatGoThroughIt() {
        var network =
                new FaultyNetwork(LAYERS + ", recoding { plugin = none, channels = false, payload-size = 16384 }", 7);
        var deaf = new Tap();
        deaf.deafToCallers = true;
        network.atEntries = plain -> network.mixes.isEmpty() ? deaf.wrap(plain) : plain;
        var counters = new Counters();
        Prober prober = network.start().prober(new Tap(), counters);
        network.run(120);
        assertThat(counters.drops()).containsKey("next-hop-full");
        assertThat(network.failing(prober))
                .contains(Set.of(0, 1), Set.of(0, 4))
                .doesNotContain(Set.of(3, 1), Set.of(3, 4));
    }

    @Test
    void onlyTheBrokenCascadeIsMarked() {
        var network = new FaultyNetwork("mixes = 4, hops = 2", 3).start();
        Prober prober = network.prober();
        network.run(10);
        assertThat(prober.results()).hasSize(2).allMatch(result -> result.roundTripMillis() >= 40);
        network.cut = (one, other) -> one == 2 && other == 3;
        network.run(15);
        assertThat(network.failing(prober)).containsExactly(Set.of(2, 3));
    }

    @ParameterizedTest
    @ValueSource(strings = {LAYERS, "mixes = 3"})
    void anEntryThatWantsATokenIsNotMarked(String settings) {
        var network = new FaultyNetwork(settings, 4);
        Scope gate = network.client().newScope("gate");
        network.atEntries = plain -> new TokenGate(
                        plain, network.settings.scheme().size(Direction.REQUEST, 0), TokenGate.DEADLINE, gate)
                .require(Optional.of("a token of sixteen"));
        Prober prober = network.start().prober();
        for (int second = 0; second < 30; second++) {
            network.run(1);
            assertThat(network.failing(prober)).isEmpty();
        }
        assertThat(gate.counters().counts()).containsKey("links-without-token");
    }
}
