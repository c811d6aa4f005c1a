package org.mixloom.infoservice.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mixloom.api.HostPort;
import org.mixloom.directory.internal.document.Protocol;
import org.mixloom.directory.internal.http.HttpCaller;
import org.mixloom.testkit.internal.Seed;
import org.mixloom.testkit.internal.Tape;

/** What an information service or a monitor answers, as a node reads it from a real socket on loopback. */
public final class HttpAnswersFuzz {
    private static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}";
    private static final Pattern PLAIN_HEAD =
            Pattern.compile("HTTP/1\\.1 200 [ -~]*\r\nContent-Length: (\\d{1,9})\r\n\r\n");

    private static ServerSocket listener;
    private static ExecutorService server;
    private static HttpCaller http;

    private HttpAnswersFuzz() {}

    public static void fuzzerInitialize(String[] arguments) throws IOException {
        listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        server = Executors.newSingleThreadExecutor(new DefaultThreadFactory("answers", true));
        http = new HttpCaller();
        for (String answer : List.of(
                OK,
                "HTTP/1.1 204 No Content\r\n\r\n",
                "HTTP/1.0 200 OK\nConnection: close\n\n{\"posts\":[]}",
                "HTTP/1.1 100 Continue\r\n\r\n" + OK,
                "HTTP/1.1 101 Switching Protocols\r\nUpgrade: h2c\r\n\r\n" + OK,
                "HTTP/1.1 301 Moved\r\nLocation: /elsewhere\r\nContent-Length: 0\r\n\r\n",
                "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1;a=b\r\n{\r\n1\r\n}\r\n0\r\nTrailer: c\r\n\r\n",
                "HTTP/1.1 200 OK\r\nContent-Length: 33554433\r\n\r\n",
                "HTTP/1.1 403 Forbidden\r\n\r\n{\"error\":\"no\\n\\u001b[2J\"}")) {
            Seed.of(0).raw(answer).save(arguments);
        }
    }

    public static void fuzzerTearDown() throws IOException {
        http.close();
        listener.close();
        server.shutdownNow();
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        var tape = new Tape(input);
        var cuts = new Tape(Seed.of().chunk(tape.chunk()).toArray());
        byte[] answer = tape.rest();
        String text = new String(answer, StandardCharsets.ISO_8859_1);
        try {
            byte[] body = call(cuts.pieces(answer));
            assertThat(text).as("an answer that passed").containsPattern("20[04]");
            Matcher head = PLAIN_HEAD.matcher(text);
            if (head.lookingAt()) {
                assertThat(new String(body, StandardCharsets.ISO_8859_1))
                        .isEqualTo(text.substring(head.end(), head.end() + Integer.parseInt(head.group(1))));
            }
        } catch (IOException e) {
            // It goes into a log. And the server has hung up, so nothing is left to wait for.
            assertThat(e.getMessage()).matches("[ -~]{1,250}").isNotEqualTo("no answer (timed out)");
            assertThat(text).isNotEqualTo(OK);
        }
    }

    private static byte[] call(List<byte[]> pieces) throws Exception {
        Future<?> served = server.submit(() -> {
            try (Socket socket = listener.accept()) {
                socket.setTcpNoDelay(true);
                // Thousands of connections a second would otherwise use up the ports.
                socket.setSoLinger(true, 0);
                socket.getInputStream().read();
                for (byte[] piece : pieces) {
                    socket.getOutputStream().write(piece);
                }
                socket.shutdownOutput();
                socket.getInputStream().transferTo(OutputStream.nullOutputStream());
            } catch (IOException hungUp) {
                // The node may refuse an answer before its end.
            }
        });
        try {
            return http.get(
                    new HostPort(listener.getInetAddress().getHostAddress(), listener.getLocalPort()),
                    Protocol.DIRECTORY_ROUTE,
                    HttpCaller.DEADLINE);
        } finally {
            served.get();
        }
    }
}
