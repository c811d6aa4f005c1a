package org.mixloom.proxy.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mixloom.proxy.internal.Rig.*;

import java.io.IOException;
import java.net.SocketException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.api.GlobalId;
import org.mixloom.api.HostPort;
import org.mixloom.api.MixInfo;
import org.mixloom.proxy.internal.distant.Limits;
import org.mixloom.proxy.internal.distant.ServicesPlugin;
import org.mixloom.proxy.internal.local.DnsPlugin;
import org.mixloom.proxy.internal.local.ForwardPlugin;
import org.mixloom.testkit.proxy.MemoryMix;

class ForwardTest {
    private final Rig rig = new Rig(1);

    @AfterEach
    void stop() throws Exception {
        rig.close();
    }

    private int forward(Optional<HostPort> target, Optional<String> service) throws IOException {
        return rig.start(
                new ForwardPlugin(),
                new ForwardPlugin.Settings(
                        "127.0.0.1", List.of(new ForwardPlugin.Port(0, target, service, Optional.empty()))));
    }

    private int offer(int port, Limits limits) throws IOException {
        var offer = new ServicesPlugin.Offer("wiki", 80, new HostPort("127.0.0.1", port));
        rig.own(new ServicesPlugin().start(new ServicesPlugin.Settings(List.of(offer), limits), rig.mix, rig.context));
        return forward(Optional.empty(), Optional.of("wiki"));
    }

    private void assertReset(int port) {
        assertThatThrownBy(() -> rig.open(port).getInputStream().read()).isInstanceOf(SocketException.class);
    }

    @Test
    void aPortLeadsToItsTargetUnderTheExitPolicy() throws Exception {
        rig.exit(ROOMY);
        int port = forward(Optional.of(new HostPort("server.test", rig.echo())), Optional.empty());
        assertThat(rig.sendCut(port, bytes("hello"), true)).containsOnly(bytes("hello"));
        assertReset(forward(Optional.of(new HostPort("server.test", 25)), Optional.empty()));
        assertThat(rig.context.counted("forward.not-allowed")).isOne();
    }

    @Test
    void aServiceIsFoundByNameWithoutAnExit() throws Exception {
        assertThat(rig.sendCut(offer(rig.echo(), ROOMY), bytes("hello"), true)).containsOnly(bytes("hello"));
        assertReset(forward(Optional.empty(), Optional.of("other")));
    }

    @ParameterizedTest
    @ValueSource(ints = {80, 81})
    void anotherMixCanNeitherTakeOverNorDisableAPinnedService(int rivalPort) throws Exception {
        offer(rig.echo(), ROOMY);
        MemoryMix rival = rig.own(new MemoryMix(1));
        rival.advertise(new MixInfo.Service("wiki", rivalPort, List.of()));
        var pinned = new ForwardPlugin.Port(0, Optional.empty(), Optional.of("wiki"), Optional.of(new GlobalId(0, 1)));
        int port = rig.start(
                new ForwardPlugin(),
                new ForwardPlugin.Settings("127.0.0.1", List.of(pinned)),
                new Mixes(List.of(rival, rig.mix)));
        assertThat(rig.open(port, bytes("hello")).getInputStream().readNBytes(5))
                .isEqualTo(bytes("hello"));
    }

    @Test
    void aServiceThatIsDownResets() throws Exception {
        assertReset(offer(rig.closedPort(), ROOMY));
    }

    @Test
    void aServiceMaySpeakFirstAndHasLimits() throws Exception {
        int port = offer(
                rig.server(socket -> {
                    socket.getOutputStream().write(42);
                    socket.getInputStream().readAllBytes();
                }),
                new Limits(1, 10_000));
        assertThat(rig.open(port).getInputStream().read()).isEqualTo(42);
        assertReset(port);
    }

    @Test
    void unsafeOrAmbiguousSettingsAreRefused() {
        var offer = new ServicesPlugin.Offer("wiki", 80, new HostPort("127.0.0.1", 80));
        assertThatThrownBy(() -> new ForwardPlugin.Settings("0.0.0.0", List.of()))
                .hasMessageContaining("loopback");
        assertThatThrownBy(() -> new DnsPlugin.Settings("0.0.0.0", Optional.of(53), false, LONG))
                .hasMessageContaining("loopback");
        assertThatThrownBy(() -> new ForwardPlugin.Port(1, Optional.empty(), Optional.empty(), Optional.empty()))
                .hasMessageContaining("service");
        assertThatThrownBy(() -> new ServicesPlugin.Offer("exit", 80, offer.target()))
                .hasMessageContaining("exit");
        assertThatThrownBy(() -> new ServicesPlugin.Settings(List.of(offer, offer), ROOMY))
                .hasMessageContaining("twice");
    }
}
