package org.mixloom.cli.internal.operator;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mixloom.api.Bytes;
import org.mixloom.api.socket.HostedAddress;
import org.mixloom.cli.internal.Background;
import org.mixloom.cli.internal.Loopback;
import org.mixloom.cli.internal.Networks;
import org.mixloom.cli.internal.Outcome;
import org.mixloom.embed.EmbeddedClient;
import org.mixloom.embed.NodeOptions;
import org.mixloom.loadgen.internal.network.LocalNetwork;

/** A client of a real network hosts a web server, and a second one visits it. */
class HostingTest {
    private static final String PAGE = "a hosted page";
    private static final String GET = "GET / HTTP/1.0\r\n\r\n";
    private static final int CLOSED = 81;

    @TempDir
    static Path dir;

    private static HttpServer server;
    private static LocalNetwork network;
    private static EmbeddedClient visitor;
    private static String address;
    private static int http;

    @BeforeAll
    static void start() throws Exception {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, PAGE.length());
            exchange.getResponseBody().write(PAGE.getBytes(US_ASCII));
            exchange.close();
        });
        server.start();
        network = Networks.start("mixes = 1");
        Path file = network.file("client");
        Path visitorsFile = Files.copy(file, dir.resolve("visitor.conf"));
        http = Loopback.freePorts(3);
        network.stop("client");
        Files.writeString(
                file, """

                hosted = [
                  { name = blog, port = 80, target = "127.0.0.1:%d" }
                  { name = blog, port = %d, target = "127.0.0.1:%d" }
                ]
                """.formatted(server.getAddress().getPort(), CLOSED, http + 1), StandardOpenOption.APPEND);
        address = Outcome.of("address", file.toString(), "blog").out().strip();
        Files.writeString(
                visitorsFile,
                "\nforward.ports = [{ port = %d, target = \"%s:80\" }]".formatted(http + 2, address),
                StandardOpenOption.APPEND);
        visitor = EmbeddedClient.start(
                NodeOptions.of(visitorsFile).withSetting("socks.enabled=true").withSetting("http.port=" + http));
        startHost();
    }

    private static void startHost() throws Exception {
        network.restart("client").ready().get(Background.PATIENCE_SECONDS, TimeUnit.SECONDS);
        Background.eventually(
                () -> network.client().client().unreachableServices().isEmpty());
    }

    @AfterAll
    static void stop() {
        visitor.close();
        network.close();
        server.stop(0);
    }

    @Test
    void socksAndHttpReachItInAnySpelling() throws IOException {
        for (String name : new String[] {address, "www." + address.toUpperCase(Locale.ROOT) + "."}) {
            assertThat(bySocks(name, 80)).startsWith("0 HTTP/1.1 200").endsWith(PAGE);
            assertThat(byHttp("GET http://" + name + "/ HTTP/1.1\r\n\r\n")).endsWith(PAGE);
            assertThat(byHttp("CONNECT " + name + ":80 HTTP/1.1\r\n\r\n" + GET)).endsWith(PAGE);
        }
    }

    @Test
    void aForwardedPortReachesIt() throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), http + 2)) {
            assertThat(answer(socket, GET.getBytes(US_ASCII))).endsWith(PAGE);
        }
    }

    @Test
    void eachFailureHasItsReason() throws IOException {
        String absent = new HostedAddress(Bytes.of(new byte[20]), Bytes.of(new byte[16])).hostName();
        assertThat(bySocks(address, 22)).isEqualTo("5 ");
        assertThat(bySocks(address, CLOSED)).isEqualTo("5 ");
        assertThat(bySocks(absent, 80)).isEqualTo("4 ");
        assertThat(byHttp("GET http://" + absent + "/ HTTP/1.1\r\n\r\n")).contains("502", "may be offline");
    }

    @Test
    void aProgramsSocketsReachIt() throws IOException {
        try (Socket socket = visitor.socketFactory().createSocket(address, 80)) {
            assertThat(answer(socket, GET.getBytes(US_ASCII))).endsWith(PAGE);
        }
        assertThatThrownBy(() -> visitor.socketFactory().createSocket(address, 22))
                .isInstanceOf(ConnectException.class);
        assertThatThrownBy(() -> visitor.socketFactory().createSocket(address.substring(1), 80))
                .isInstanceOf(UnknownHostException.class)
                .hasMessageContaining("mistyped");
    }

    @Test
    void theAddressLastsAndItsKeyIsPrivate() throws Exception {
        Path file = network.file("client");
        assertThat(Outcome.of("address", file.toString(), "blog").out()).isEqualToIgnoringNewLines(address);
        network.stop("client");
        startHost();
        assertThat(bySocks(address, 80)).endsWith(PAGE);
        assertThat(Files.getPosixFilePermissions(file.resolveSibling("data/hosted/blog.json")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aDamagedKeyIsNamedAndNeverReplaced(@TempDir Path own) throws IOException {
        Path file = Files.writeString(own.resolve("node.conf"), "hosted = [{ name = a, port = 1, target = \"h:1\" }]");
        Path key = Files.createDirectories(own.resolve("data/hosted")).resolve("a.json");
        Files.writeString(key, "{");
        assertThat(Outcome.of("address", file.toString(), "a").err()).contains("a.json is damaged");
        assertThat(key).hasContent("{");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                        | blog      | Add one, such as
            { name = shop, port = 80, target = "h:1" }                | blog      | It hosts: shop
            { name = shop, port = 80, target = "h:1" }                | ../entry  | It hosts: shop
            { name = "../x", port = 80, target = "h:1" }              | ../x      | name must be
            { name = a, port = 80, target = "b.MIXLOOM.:80" }         | a         | not a hosted service
            { name = a, port = 80 }                                   | a         | target is required
            { name = a, port = 1, target = "h:1" }, { name = a, port = 1, target = "h:2" } | a | twice
            """)
    void aSlipInTheFileOrTheNameIsNamed(String list, String name, String message, @TempDir Path own)
            throws IOException {
        Path file = Files.writeString(own.resolve("node.conf"), "hosted = [" + list + "]");
        Outcome outcome = Outcome.of("address", file.toString(), name);
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(message);
        assertThat(own.resolve("data")).doesNotExist();
    }

    @Test
    void aServiceWithoutItsBracketsIsToldSo(@TempDir Path own) throws IOException {
        Path file = Files.writeString(own.resolve("node.conf"), "hosted = { name = a, port = 1, target = \"h:1\" }");
        assertThat(Outcome.of("address", file.toString(), "a").err()).contains("a list in square brackets");
    }

    /** The reply's code, a space, and the page. */
    private static String bySocks(String name, int port) throws IOException {
        var request = ByteBuffer.allocate(10 + name.length() + GET.length())
                .put(new byte[] {5, 1, 0, 5, 1, 0, 3, (byte) name.length()})
                .put(name.getBytes(US_ASCII))
                .putShort((short) port)
                .put(GET.getBytes(US_ASCII));
        try (var socket = new Socket(
                InetAddress.getLoopbackAddress(),
                visitor.socksAddress().orElseThrow().port())) {
            String all = answer(socket, request.array());
            return (int) all.charAt(3) + " " + all.substring(12);
        }
    }

    private static String byHttp(String request) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), http)) {
            return answer(socket, request.getBytes(US_ASCII));
        }
    }

    private static String answer(Socket socket, byte[] request) throws IOException {
        socket.setSoTimeout(Background.PATIENCE_SECONDS * 1000);
        socket.getOutputStream().write(request);
        return new String(socket.getInputStream().readAllBytes(), US_ASCII);
    }
}
