package org.mixloom.testkit.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.OutputStream;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.DynamicTest;
import org.mixloom.api.HostPort;
import org.mixloom.api.proxy.Proxy;
import org.mixloom.api.proxy.ProxyPlugin;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.socket.StreamSocket;

/**
 * Checks what either half of a proxy owes its node, whatever protocol it speaks. Return {@link #tests} from a
 * {@code @TestFactory} method, with settings that switch the proxy on and put it on free loopback ports.
 */
public final class ProxyContract<S extends Record> {
    private final ProxyPlugin<S> plugin;
    private final S settings;
    private final Duration patience;

    /** Creates the contract for one choice of settings. */
    public ProxyContract(ProxyPlugin<S> plugin, S settings) {
        this(plugin, settings, Duration.ofSeconds(30));
    }

    /** The same, with another limit for how long a closed proxy's connections and threads may take to end. */
    public ProxyContract(ProxyPlugin<S> plugin, S settings, Duration patience) {
        this.plugin = plugin;
        this.settings = settings;
        this.patience = patience;
    }

    /** Every check, as JUnit tests. */
    public List<DynamicTest> tests() {
        return List.of(
                dynamicTest("listens where it says", this::listensWhereItSays),
                dynamicTest("frees its ports", this::freesItsPorts),
                dynamicTest("ends its threads", this::endsItsThreads),
                dynamicTest("aborts its connections", this::abortsItsConnections),
                dynamicTest("survives junk", this::survivesJunk));
    }

    /** Each address that it reports, and each service that it advertises, is in use. */
    public void listensWhereItSays() throws IOException {
        assertThat(plugin.enabled(settings))
                .as("enabled with the settings under test")
                .isTrue();
        try (var mix = new MemoryMix(512);
                Proxy proxy = start(mix)) {
            assertListens(proxy, mix);
        }
    }

    /** A node starts its proxies anew when the network's settings change, so a closed one must have let go. */
    public void freesItsPorts() throws IOException {
        try (var mix = new MemoryMix(512)) {
            Proxy proxy = start(mix);
            List<HostPort> addresses = proxy.addresses();
            proxy.close();
            assertThat(addresses)
                    .as("addresses of a closed proxy that are still in use")
                    .noneMatch(ProxyContract::inUse);
            assertThat(mix.streamPorts()).as("stream ports of a closed proxy").isEmpty();
            assertThat(mix.datagramPorts())
                    .as("datagram ports of a closed proxy")
                    .isEmpty();
        }
    }

    /** No thread that it started with outlives it. */
    public void endsItsThreads() throws InterruptedException, ExecutionException {
        // Threads inherit their group, which tells the proxy's from those of other tests.
        var group = new ThreadGroup("proxy");
        try (var mix = new MemoryMix(512)) {
            var life = new FutureTask<>(() -> {
                start(mix).close();
                return true;
            });
            new Thread(group, life).start();
            life.get();
        }
        eventually("a closed proxy's threads end", () -> group.activeCount() == 0);
    }

    /** Closing ends the connections of programs, and the streams of clients. */
    public void abortsItsConnections() throws IOException {
        var programs = new ArrayList<Socket>();
        try (var mix = new MemoryMix(512)) {
            try (Proxy proxy = start(mix)) {
                programs.addAll(connect(proxy));
                mix.streamPorts().forEach(port -> mix.connect(Destination.anyMix(port)));
                mix.awaitDeliveries();
            }
            for (Socket program : programs) {
                assertThatCode(() -> readToEnd(program))
                        .as("the end of a connection to a closed proxy")
                        .doesNotThrowAnyException();
            }
            eventually("a closed proxy's streams end", () -> mix.openStreams() == 0);
        } finally {
            for (Socket program : programs) {
                program.close();
            }
        }
    }

    /** Junk, a byte at a time, makes no handler throw and leaves the proxy listening. */
    public void survivesJunk() throws IOException {
        // All ones, which is no address that a proxy could be led to dial.
        byte[] junk = new byte[300];
        Arrays.fill(junk, (byte) -1);
        try (var mix = new MemoryMix(1);
                Proxy proxy = start(mix)) {
            for (Socket program : connect(proxy)) {
                try (program) {
                    program.getOutputStream().write(junk);
                    program.shutdownOutput();
                    readToEnd(program);
                } catch (SocketException hungUp) {
                    // As good an answer as any.
                }
            }
            for (int port : mix.streamPorts()) {
                try (StreamSocket client = mix.connect(Destination.anyMix(port))) {
                    client.output().write(junk);
                } catch (SocketException hungUp) {
                    // As good an answer as any.
                }
            }
            for (int port : mix.datagramPorts()) {
                var client = mix.openDatagrams(
                        Destination.anyMix(port),
                        Set.of(DatagramOption.DUPLEX, DatagramOption.CONNECTION_BASED),
                        reply -> {});
                client.send(junk.clone());
                client.send(new byte[0]);
            }
            mix.awaitDeliveries();
            assertListens(proxy, mix);
        }
    }

    private Proxy start(MemoryMix mix) throws IOException {
        return plugin instanceof ProxyPlugin.Local<S> local
                ? local.start(settings, mix, new RecordingContext())
                : ((ProxyPlugin.Distant<S>) plugin).start(settings, mix, new RecordingContext());
    }

    private static void assertListens(Proxy proxy, MemoryMix mix) {
        assertThat(proxy.addresses())
                .as("the addresses that it reports are in use")
                .allMatch(ProxyContract::inUse);
        assertThat(mix.mixes().get(0).services())
                .as("the services that it advertises have a listener")
                .allMatch(service -> mix.streamPorts().contains(service.port())
                        || mix.datagramPorts().contains(service.port()));
    }

    private static boolean inUse(HostPort address) {
        try (var tcp = new ServerSocket(address.port(), 1, InetAddress.getByName(address.host()));
                var udp = new DatagramSocket(tcp.getLocalSocketAddress())) {
            return false;
        } catch (IOException taken) {
            return true;
        }
    }

    private List<Socket> connect(Proxy proxy) throws IOException {
        var sockets = new ArrayList<Socket>();
        for (HostPort address : proxy.addresses()) {
            try {
                var socket = new Socket(address.host(), address.port());
                sockets.add(socket);
                socket.setSoTimeout((int) patience.toMillis());
            } catch (SocketException onlyUdp) {
                // There is no connection to check.
            }
        }
        return sockets;
    }

    private static void readToEnd(Socket socket) throws IOException {
        try {
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (SocketException reset) {
            // That is an end too.
        }
    }

    private void eventually(String what, BooleanSupplier condition) {
        assertThatCode(() -> await().dontCatchUncaughtExceptions()
                        .pollInterval(Duration.ofMillis(10))
                        .atMost(patience)
                        .until(condition::getAsBoolean))
                .as(what)
                .doesNotThrowAnyException();
    }
}
