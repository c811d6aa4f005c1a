package org.mixloom.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mixloom.api.socket.DatagramOption.CONNECTION_BASED;
import static org.mixloom.api.socket.DatagramOption.DUPLEX;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.api.Kind;

/** Each strategy, sender, scheme and transport carries traffic through three real mixes. */
class CompositionsTest {
    private static final String PADDED =
            "sender { plugin = constant-rate, interval = 4ms }, reply-sender { plugin = constant-rate, interval = 4ms }, ";

    // Smaller and quicker than the defaults, which are meant for many users.
    private static final Map<String, String> STRATEGIES = new TreeMap<>(Map.ofEntries(
            Map.entry("no-delay", ""),
            Map.entry("basic-batch", "threshold = 4"),
            Map.entry("timed-batch", "interval = 10ms"),
            Map.entry("threshold-and-timed-batch", "threshold = 4, interval = 10ms"),
            Map.entry("threshold-or-timed-batch", "threshold = 4, interval = 10ms"),
            Map.entry("batch-with-timeout", "threshold = 4, timeout = 10ms"),
            Map.entry("basic-pool", "pool-size = 3"),
            Map.entry("threshold-pool", "threshold = 4, pool-size = 2"),
            Map.entry("cottrell-pool", "pool-size = 3"),
            Map.entry("cottrell-timed-pool", "interval = 10ms, pool-size = 3"),
            Map.entry("timed-dynamic-pool", "interval = 10ms, pool-size = 3"),
            Map.entry("mixminion-pool", "interval = 10ms, pool-size = 3"),
            Map.entry("binomial-pool", "interval = 10ms, function = square-root"),
            Map.entry("cottrell-random-delay", "max-delay = 10ms"),
            Map.entry("poisson", "mean-delay = 5ms"),
            Map.entry("synchronous-batch", "timeout = 10ms"),
            Map.entry("dlpa", "max-delay = 10ms")));

    static Set<String> strategiesOnChannels() {
        return STRATEGIES.keySet();
    }

    @Test
    void noStrategyIsLeftOut() {
        assertThat(Stream.concat(STRATEGIES.keySet().stream(), Stream.of("stop-and-go")))
                .containsExactlyInAnyOrderElementsOf(Networks.PLUGINS.names(Kind.STRATEGY));
    }

    @ParameterizedTest
    @MethodSource("strategiesOnChannels")
    void aStrategyCarriesAStream(String name) throws Exception {
        assertCarriesSocks(PADDED
                + "recoding { plugin = hybrid-channel, payload-size = 4096 }, keep-channel-order = true, strategy { plugin = "
                + name + "\n" + STRATEGIES.get(name) + "}");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void stopAndGoCarriesSphinxPackets(boolean windows) throws Exception {
        try (var network = Networks.start(
                "sockets = datagrams, recoding.plugin = sphinx, strategy { plugin = stop-and-go, mean-delay = 5ms, windows = "
                        + windows + " }")) {
            Networks.assertEchoes(network.client().sockets(), Set.of(DUPLEX, CONNECTION_BASED), 20);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sender.plugin = immediate, reply-sender.plugin = immediate, client-link.plugin = tcp-round-robin, mix-link.plugin = tcp-blocking",
                "sender { plugin = alternating, pause = 1ms }, reply-sender.plugin = alternating, client-link.plugin = quic, mix-link.plugin = quic",
                "sender { plugin = poisson, rate = 300 }, reply-sender { plugin = poisson, rate = 300 }, mixes = 6"
            })
    void sendersAndTransportsCarryAStream(String settings) throws Exception {
        assertCarriesSocks("recoding.plugin = hybrid-channel, " + settings);
    }

    private static void assertCarriesSocks(String settings, String... overrides) throws Exception {
        try (var network = Networks.start(settings, overrides)) {
            assertThat(Loopback.echoesThrough(network.socksAddresses().get(0))).isTrue();
        }
    }
}
