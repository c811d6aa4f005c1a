package org.mixloom.proxy.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.mixloom.proxy.internal.Rig.LONG;
import static org.mixloom.proxy.internal.Rig.ROOMY;
import static org.mixloom.proxy.internal.Rig.bytes;
import static org.mixloom.proxy.internal.Rig.random;

import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.api.HostPort;
import org.mixloom.api.MixInfo;
import org.mixloom.api.socket.ResetCause;
import org.mixloom.api.socket.StreamHandler;
import org.mixloom.proxy.internal.distant.ServicesPlugin;
import org.mixloom.proxy.internal.local.Channels;
import org.mixloom.proxy.internal.local.ForwardPlugin;
import org.mixloom.proxy.internal.local.HttpPlugin;
import org.mixloom.proxy.internal.net.Leftovers;

/** What came before a reset is delivered before it. */
class ResetsTest {
    private static final byte[] REFUSAL =
            bytes("HTTP/1.1 413 Too Large\r\nContent-Length: 2\r\nConnection: close\r\n\r\nno");

    private final Rig rig = new Rig(1000);

    @AfterEach
    void stop() throws Exception {
        rig.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks", "connect", "http", "forward", "service"})
    void anAnswerThatCutsAnUploadShortArrives(String way) throws Exception {
        int server = rig.server(peer -> {
            peer.getInputStream().readNBytes(20);
            peer.getOutputStream().write(REFUSAL);
        });
        Socket socket = open(way, server);

        rig.threads.submit(() -> {
            String url = way.equals("http") ? "http://server.test:" + server + "/" : "/";
            socket.getOutputStream().write(bytes("POST " + url + " HTTP/1.1\r\nContent-Length: 2000000\r\n\r\n"));
            socket.getOutputStream().write(new byte[2_000_000]);
            return null;
        });

        // The answer is read late, so that the reset has had time to follow it.
        await().atMost(LONG).until(() -> rig.mix.channels() == 1 && rig.mix.openStreams() == 0);
        assertThat(socket.getInputStream().readNBytes(REFUSAL.length)).isEqualTo(REFUSAL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks", "connect", "forward", "service"})
    void aServerGetsAProgramsLastWordsAndThenTheReset(String way) throws Exception {
        var accepted = new CompletableFuture<Socket>();
        Socket socket = open(way, rig.server(peer -> {
            accepted.complete(peer);
            new CountDownLatch(1).await();
        }));

        socket.getOutputStream().write(random(5000));
        socket.setSoLinger(true, 0);
        socket.close();

        assertThat(accepted.get().getInputStream().readNBytes(5000)).isEqualTo(random(5000));
        assertReset(accepted.get());
    }

    @Test
    void aSlowReaderGetsAllThatWaitsInTheKernel() throws Exception {
        byte[] data = random(1 << 20);
        Socket socket = resetAfter(data);

        await().pollDelay(Duration.ofMillis(600)).until(() -> true);

        assertThat(socket.getInputStream().readNBytes(data.length)).isEqualTo(data);
        assertReset(socket);
    }

    @Test
    void leftoversBeyondTheBoundAreCutByAResetAndCostNoOtherConnection() throws Exception {
        int nearlyAll = Leftovers.MAX_BYTES - 1000;
        // The second is more than the bound and the kernel's buffers together.
        var sizes = new ArrayDeque<>(List.of(nearlyAll, Leftovers.MAX_BYTES + (12 << 20)));
        rig.mix.advertise(new MixInfo.Service("exit", 1, List.of("accept *:*")));
        rig.mix.listen(1, (stream, user) -> {
            stream.write(new byte[1]);
            if (sizes.isEmpty()) {
                stream.write(REFUSAL);
                stream.shutdownOutput();
            } else {
                stream.write(new byte[sizes.remove()]);
                stream.resetAfterWritten();
            }
            return new Deaf();
        });
        int proxy = rig.socks();
        Socket slow = rig.connect(proxy, 80);
        Socket cut = rig.connect(proxy, 80);

        await().atMost(LONG).until(() -> rig.context.counted("socks.cut-after-reset") == 1);

        assertThatThrownBy(() -> cut.getInputStream().transferTo(OutputStream.nullOutputStream()))
                .isInstanceOf(SocketException.class);
        assertThat(rig.connect(proxy, 80).getInputStream().readAllBytes()).isEqualTo(REFUSAL);
        slow.getInputStream().skipNBytes(nearlyAll);
        assertReset(slow);
    }

    /** A connection whose exit sends the data without waiting for room, and then resets. */
    private Socket resetAfter(byte[] data) throws IOException {
        rig.mix.advertise(new MixInfo.Service("exit", 1, List.of("accept *:*")));
        rig.mix.listen(1, (stream, user) -> {
            stream.write(new byte[1]);
            stream.write(data);
            stream.resetAfterWritten();
            return new Deaf();
        });
        return rig.connect(rig.socks(), 80);
    }

    private Socket open(String way, int server) throws IOException {
        rig.exit(ROOMY);
        if (way.equals("socks")) {
            return rig.connect(rig.socks(), server);
        }
        if (way.equals("forward") || way.equals("service")) {
            var offer = new ServicesPlugin.Offer("site", 80, new HostPort("127.0.0.1", server));
            rig.own(new ServicesPlugin()
                    .start(new ServicesPlugin.Settings(List.of(offer), ROOMY), rig.mix, rig.context));
            var port = new ForwardPlugin.Port(
                    0,
                    Optional.of(new HostPort("server.test", server)).filter(unused -> way.equals("forward")),
                    Optional.of("site").filter(unused -> way.equals("service")),
                    Optional.empty());
            return rig.open(rig.start(new ForwardPlugin(), new ForwardPlugin.Settings("127.0.0.1", List.of(port))));
        }
        Socket socket = rig.open(rig.start(
                new HttpPlugin(),
                new HttpPlugin.Settings("127.0.0.1", Optional.of(0), List.of(), Channels.SHARED, false, LONG, false)));
        if (way.equals("connect")) {
            socket.getOutputStream().write(bytes("CONNECT server.test:" + server + " HTTP/1.1\r\n\r\n"));
            socket.getInputStream().readNBytes("HTTP/1.1 200 Connection established\r\n\r\n".length());
        }
        return socket;
    }

    private static void assertReset(Socket socket) {
        assertThatThrownBy(() -> socket.getInputStream().read()).isInstanceOf(SocketException.class);
    }

    private static final class Deaf implements StreamHandler {
        @Override
        public void onData(byte[] data) {}

        @Override
        public void onEnd() {}

        @Override
        public void onReset(ResetCause cause) {}
    }
}
