package org.mixloom.testkit.proxy;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.mixloom.api.HostPort;
import org.mixloom.api.MixInfo;
import org.mixloom.api.NoSettings;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.proxy.Proxy;
import org.mixloom.api.proxy.ProxyContext;
import org.mixloom.api.proxy.ProxyPlugin;
import org.mixloom.api.socket.ResetCause;
import org.mixloom.api.socket.ServicePorts;
import org.mixloom.api.socket.StreamHandler;

class ProxyContractTest {
    private interface Starter {
        Proxy start(ServicePorts ports) throws IOException;
    }

    private record Wrong(Starter starter) implements ProxyPlugin.Distant<NoSettings> {
        @Override
        public PluginInfo<NoSettings> info() {
            return new PluginInfo<>("wrong", "1", "", NoSettings.class);
        }

        @Override
        public Traits traits(NoSettings settings) {
            return Traits.of();
        }

        @Override
        public boolean enabled(NoSettings settings) {
            return true;
        }

        @Override
        public Proxy start(NoSettings settings, ServicePorts ports, ProxyContext context) throws IOException {
            return starter.start(ports);
        }
    }

    private record Reader(Consumer<byte[]> action) implements StreamHandler {
        @Override
        public void onData(byte[] data) {
            action.accept(data);
        }

        @Override
        public void onEnd() {}

        @Override
        public void onReset(ResetCause cause) {}
    }

    private record NeverCloses(List<HostPort> addresses) implements Proxy {
        @Override
        public void close() {}
    }

    private static ProxyContract<NoSettings> of(Starter starter) {
        return new ProxyContract<>(new Wrong(starter), new NoSettings(), Duration.ofMillis(100));
    }

    @Test
    void aServiceWithoutAListenerFails() {
        assertThatThrownBy(of(ports -> {
                    ports.advertise(new MixInfo.Service("ghost", 9, List.of()));
                    return () -> {};
                })::listensWhereItSays)
                .hasMessageContaining("have a listener");
    }

    @Test
    void aKeptServicePortFails() {
        assertThatThrownBy(of(ports -> {
                    ports.listen(9, (stream, user) -> new Reader(data -> {}));
                    return () -> {};
                })::freesItsPorts)
                .hasMessageContaining("stream ports");
    }

    @Test
    void aKeptOrInventedAddressFails() throws IOException {
        ProxyContract<NoSettings> contract;
        try (var server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            var address = new HostPort(server.getInetAddress().getHostAddress(), server.getLocalPort());
            contract = of(ports -> new NeverCloses(List.of(address)));
            assertThatThrownBy(contract::freesItsPorts).hasMessageContaining("still in use");
            assertThatThrownBy(contract::abortsItsConnections).hasMessageContaining("the end of a connection");
        }
        assertThatThrownBy(contract::listensWhereItSays).hasMessageContaining("are in use");
    }

    @Test
    void aThreadThatStaysFails() {
        var end = new CompletableFuture<Void>();
        try {
            assertThatThrownBy(of(ports -> {
                        new Thread(end::join).start();
                        return () -> {};
                    })::endsItsThreads)
                    .hasMessageContaining("threads end");
        } finally {
            end.complete(null);
        }
    }

    @Test
    void aStreamLeftOpenFails() {
        assertThatThrownBy(
                        of(ports -> ports.listen(9, (stream, user) -> new Reader(data -> {}))::close)
                                ::abortsItsConnections)
                .hasMessageContaining("streams end");
    }

    @Test
    void aHandlerThatTrustsItsInputFails() {
        var trusting = new Reader(data -> ByteBuffer.wrap(data).getInt());
        assertThatThrownBy(of(ports -> ports.listen(9, (stream, user) -> trusting)::close)::survivesJunk)
                .hasMessageContaining("a handler threw");
    }
}
