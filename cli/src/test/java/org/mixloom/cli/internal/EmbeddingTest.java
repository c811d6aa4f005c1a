package org.mixloom.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mixloom.api.MixInfo;
import org.mixloom.api.Plugin;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.socket.StreamSocket;
import org.mixloom.embed.EmbeddedClient;
import org.mixloom.embed.EmbeddedMix;
import org.mixloom.embed.NodeOptions;
import org.mixloom.loadgen.internal.network.LocalNetwork;
import org.mixloom.loadgen.internal.network.NetworkPlan;

class EmbeddingTest {
    private static LocalNetwork network;
    private static Path file;

    @TempDir
    Path dir;

    @BeforeAll
    static void start() throws Exception {
        network = Networks.start("mixes = 1");
        network.stop("client");
        file = network.file("client");
    }

    @AfterAll
    static void stop() {
        network.close();
    }

    @Test
    void theManualsClientFetchesAPageByName() throws Exception {
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> exchange.sendResponseHeaders(204, -1));
        server.start();
        try {
            Object page = Manual.compile("guide/embedding.md", "Fetch", dir)
                    .getMethod("fetch", Path.class, String.class, int.class)
                    .invoke(null, file, "localhost", server.getAddress().getPort());
            assertThat(page).asString().startsWith("HTTP/1.1 204");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void theManualsMixServesAPort() throws Exception {
        try (var own = Networks.start("mixes = 1")) {
            own.stop("client");
            own.stop("mix-1");
            Object answer = Manual.compile("guide/embedding.md", "Echo", dir)
                    .getMethod("echo", Path.class, Path.class, String.class)
                    .invoke(null, own.file("mix-1"), own.file("client"), "hello");
            assertThat(answer).isEqualTo("hello");
        }
    }

    @Test
    void aSocketBehavesLikeOneOfTcp() throws Exception {
        byte[] sent = Networks.bytes(3_000_000);
        try (var client = EmbeddedClient.start(file);
                var server = Loopback.listen(0);
                var socket = client.socketFactory().createSocket(server.getInetAddress(), server.getLocalPort());
                var accepted = server.accept()) {
            assertThat(client.socksAddress()).isEmpty();
            assertThat(socket.getPort()).isEqualTo(server.getLocalPort());
            socket.setSoTimeout(1);
            assertThatThrownBy(() -> socket.getInputStream().read()).isInstanceOf(SocketTimeoutException.class);

            // The time-out is for reads, so a write that waits for its window goes on.
            var received = Networks.onThread(() -> accepted.getInputStream().readAllBytes());
            socket.getOutputStream().write(sent);
            socket.shutdownOutput();
            assertThat(Arrays.equals(received.get(), sent)).isTrue();

            socket.setSoTimeout(0);
            accepted.getOutputStream().write(200);
            assertThat(socket.getInputStream().read()).isEqualTo(200);
            InputStream input = socket.getInputStream();
            var reading = Networks.onThread(input::read);
            socket.close();
            assertThatThrownBy(reading::get).hasCauseInstanceOf(SocketException.class);
        }
    }

    @Test
    void closingLetsWhatIsQueuedLeave() throws Exception {
        byte[] sent = Networks.bytes(1_000_000);
        try (var server = Loopback.listen(0)) {
            var received = Networks.onThread(() -> {
                try (var accepted = server.accept()) {
                    return accepted.getInputStream().readNBytes(sent.length);
                }
            });
            try (var client = EmbeddedClient.start(file);
                    var socket = client.socketFactory().createSocket(server.getInetAddress(), server.getLocalPort())) {
                socket.getOutputStream().write(sent);
            }
            assertThat(Arrays.equals(received.get(), sent)).isTrue();
        }
    }

    @Test
    void aHandlerMayCloseItsClient() throws Exception {
        try (var own = Networks.start("mixes = 1")) {
            own.stop("client");
            own.stop("mix-1");
            var heard = new CompletableFuture<StreamSocket>();
            try (var mix = EmbeddedMix.start(NodeOptions.of(own.file("mix-1")), ports -> {
                        ports.listenDatagrams(7, (socket, user) -> socket::send);
                        ports.listenBlocking(8, heard::complete);
                    });
                    var client = EmbeddedClient.start(own.file("client"))) {
                StreamSocket silent = client.sockets().connect(Destination.of(mix.id(), 8));
                silent.setTimeout(Duration.ofSeconds(Background.PATIENCE_SECONDS));
                silent.output().write(1);
                silent.output().flush();
                heard.get();

                var interrupted = new CompletableFuture<Boolean>();
                client.sockets()
                        .openDatagrams(
                                Destination.of(mix.id(), 7),
                                Set.of(DatagramOption.DUPLEX, DatagramOption.RELIABLE),
                                answer -> {
                                    client.close();
                                    interrupted.complete(Thread.currentThread().isInterrupted());
                                })
                        .send(new byte[1]);
                assertThatThrownBy(() -> silent.input().read()).isInstanceOf(SocketException.class);
                assertThat(interrupted.get()).isFalse();
            }
        }
    }

    @Test
    void withoutAnExitThereIsNoRouteToAHost() throws Exception {
        try (var own = Networks.start("mixes = 1");
                var server = Loopback.listen(0)) {
            own.stop("client");
            own.stop("mix-1");
            try (var mix = EmbeddedMix.start(
                            NodeOptions.of(own.file("mix-1")).withSetting("exit.enabled=false"), ports -> {});
                    var client = EmbeddedClient.start(own.file("client"))) {
                Background.eventually(() -> client.sockets().mixes().stream()
                        .allMatch(up -> up.service("exit").isEmpty()));
                assertThatThrownBy(() -> client.socketFactory().createSocket("127.0.0.1", server.getLocalPort()))
                        .isInstanceOf(NoRouteToHostException.class)
                        .hasMessageContaining("no mix");
            }
        }
    }

    @Test
    void aRefusedSecondStartLeavesTheFolderLockedAgainstOtherProcesses() throws Exception {
        try (var first = EmbeddedClient.start(file)) {
            assertThatThrownBy(() -> EmbeddedClient.start(file)).hasMessageContaining("in use by another node");
            try (var other = Background.inJvm(dir, "client", file)) {
                assertThat(other.status()).isEqualTo(1);
                assertThat(other.err.toString()).contains("in use by another node");
            }
        }
    }

    @Test
    void onlyCommandsGetTheLoggingSettings() throws Exception {
        assertThat(Main.class.getResource("/logback.xml")).isNull();
        try (var command = Background.inJvm(dir, "client", file)) {
            // Without its settings, Logback prints every library's debug lines here.
            command.awaitOutput("ready");
            assertThat(command.out.toString() + command.err).doesNotContain("DEBUG", "io.netty");
        }
    }

    @Test
    void aProgramWithOnlyTheNodeLibraryPrintsNothing() throws Exception {
        String withoutTheCommand = Stream.of(
                        System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.matches(".*(logback|picocli|loadgen|simulation|infoservice).*"))
                .collect(Collectors.joining(File.pathSeparator));
        List<String> line = Jvm.java("-cp", withoutTheCommand, Starter.class.getName(), file.toString());
        Process program = new ProcessBuilder(line).redirectErrorStream(true).start();
        assertThat(program.getInputStream()).hasContent("started");
        assertThat(program.waitFor()).isZero();
    }

    static final class Starter {
        public static void main(String[] args) throws IOException {
            try (var client = EmbeddedClient.start(Path.of(args[0]))) {
                System.out.print("started");
            }
        }
    }

    @Test
    void aNameReachesTheExitUnresolved() throws Exception {
        try (var own = Networks.start("mixes = 1")) {
            own.stop("client");
            own.stop("mix-1");
            var heard = new LinkedBlockingQueue<StreamSocket>();
            try (var mix = EmbeddedMix.start(
                            NodeOptions.of(own.file("mix-1")).withSetting("exit.enabled=false"), ports -> {
                                ports.listenBlocking(1, heard::add);
                                ports.advertise(new MixInfo.Service("exit", 1, List.of("accept *:*")));
                            });
                    var client = EmbeddedClient.start(own.file("client"))) {
                for (var target : List.of(
                        InetSocketAddress.createUnresolved("name.test", 443),
                        new InetSocketAddress(InetAddress.getByAddress("name.test", new byte[4]), 443))) {
                    try (Socket socket = client.socketFactory().createSocket()) {
                        var connecting = Networks.onThread(() -> {
                            socket.connect(target);
                            return socket.getInetAddress().getHostName();
                        });
                        StreamSocket atExit = heard.poll(Background.PATIENCE_SECONDS, TimeUnit.SECONDS);
                        assertThat(atExit.input().readNBytes(14))
                                .asString(StandardCharsets.ISO_8859_1)
                                .isEqualTo("\1\3\11name.test\1\273");
                        atExit.output().write(0);
                        atExit.output().flush();
                        assertThat(connecting.get()).isEqualTo("name.test");
                    }
                }
            }
        }
    }

    @Test
    void failuresToConnectNameTheirCause() throws Exception {
        int closedPort;
        try (ServerSocket server = Loopback.listen(0)) {
            closedPort = server.getLocalPort();
        }
        javax.net.SocketFactory factory;
        try (var client = EmbeddedClient.start(file)) {
            factory = client.socketFactory();
            assertThatThrownBy(() -> factory.createSocket("127.0.0.1", closedPort))
                    .isInstanceOf(ConnectException.class)
                    .hasMessageContaining("destination refused");
            assertThatThrownBy(() -> factory.createSocket("no host", closedPort))
                    .isInstanceOf(UnknownHostException.class);
        }
        assertThatThrownBy(() -> factory.createSocket("127.0.0.1", closedPort)).isInstanceOf(ConnectException.class);
    }

    @Test
    void aStartThatFailsSaysWhyAndLeavesNothingRunning() throws Exception {
        NodeOptions options = NodeOptions.of(file);
        assertThatThrownBy(() -> EmbeddedClient.start(options.withSetting("workres=1")))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("workers");
        assertThatThrownBy(() -> EmbeddedClient.start(options.withPatience(Duration.ZERO)))
                .hasMessageContaining("did not become ready");
        try (var first = EmbeddedClient.start(options.withSetting("socks.enabled=true"));
                var second = EmbeddedClient.start(options.withSetting("data-dir=" + dir))) {
            assertThat(Loopback.echoesThrough(first.socksAddress().orElseThrow()))
                    .isTrue();
            Networks.assertEchoes(second.sockets(), Set.of(DatagramOption.DUPLEX), 1);
        }
    }

    @Test
    void mixesAgreeThroughTheManualsBoardAndAClientWithoutThePluginNamesIt() throws Exception {
        var plugin = (Plugin<?>) Manual.compile("guide/writing-plugins.md", "AgreedDelay", dir)
                .getConstructor()
                .newInstance();
        try (var own = LocalNetwork.start(NetworkPlan.of(
                Networks.PLUGINS.with(plugin),
                "mixes=2",
                "strategy.plugin=agreed-delay",
                "strategy.every=500ms",
                "keep-channel-order=true",
                "shared-pool=true",
                "socks.port=0",
                "exit.allow-private=true"))) {
            own.ready().get(Background.PATIENCE_SECONDS, TimeUnit.SECONDS);
            Background.eventually(() -> own.mixes().stream()
                    .allMatch(mix ->
                            mix.counters().counts().keySet().stream().anyMatch(name -> name.endsWith("agreements"))));
            own.stop("client");
            NodeOptions options = NodeOptions.of(own.file("client")).withSetting("socks.enabled=true");
            assertThatThrownBy(() -> EmbeddedClient.start(options))
                    .hasMessageContainingAll("agreed-delay", "not installed");
            try (var client = EmbeddedClient.start(options.withPlugin(plugin))) {
                assertThat(Loopback.echoesThrough(client.socksAddress().orElseThrow()))
                        .isTrue();
            }
        }
    }
}
