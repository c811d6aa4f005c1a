package org.mixloom.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.NoRouteToHostException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mixloom.api.MixInfo;
import org.mixloom.api.socket.StreamSocket;
import org.mixloom.proxy.internal.wire.Request;
import org.mixloom.proxy.internal.wire.Status;
import org.mixloom.proxy.internal.wire.Target;
import org.mixloom.testkit.proxy.MemoryMix;

/** A program's socket against a stand-in for the exit, which connects to nothing. */
@Timeout(30)
class ExitSocketTest {
    private static final String HOST = "site.invalid";

    private final MemoryMix mix = new MemoryMix(512);
    private final ExitSocketFactory factory = new ExitSocketFactory(() -> mix, "");
    private final BlockingQueue<StreamSocket> atExit = new LinkedBlockingQueue<>();

    @AfterEach
    void stop() {
        mix.close();
    }

    @Test
    void aNameGoesToTheExitUnresolvedAndTheLocalAddressNowhere() throws Exception {
        exit("accept *:*", Status.OK.code());
        try (Socket socket = factory.createSocket(HOST, 443, InetAddress.getLoopbackAddress(), 1234)) {
            socket.getOutputStream().write(200);
            socket.shutdownOutput();
            StreamSocket far = atExit.take();
            far.output().write(new byte[] {(byte) 201, 7});
            far.output().flush();

            byte[] request = new Request.Connect(Target.of(HOST, 443)).encode();
            assertThat(far.input().readAllBytes()).startsWith(request).hasSize(request.length + 1);
            var in = socket.getInputStream();
            assertThat(in.read()).isEqualTo(201);
            assertThat(socket.getLocalAddress().isAnyLocalAddress()).isTrue();
            socket.shutdownInput();
            assertThat(in.read()).isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "4, java.net.NoRouteToHostException",
        "5, java.net.ConnectException",
        "6, java.net.SocketTimeoutException",
        "99, java.net.ConnectException"
    })
    void anExitsRefusalIsTheExceptionThatProgramsExpect(byte status, Class<?> exception) throws Exception {
        exit("accept *:*", status);

        assertThatThrownBy(() -> factory.createSocket(HOST, 443)).isExactlyInstanceOf(exception);
        assertThatIOException().isThrownBy(atExit.take().input()::readAllBytes);
    }

    @Test
    void anExitWhosePolicyCannotBeReadLearnsNoDestination() {
        exit("perhaps *:*", Status.OK.code());

        assertThatThrownBy(() -> factory.createSocket(HOST, 443)).isInstanceOf(NoRouteToHostException.class);
        assertThat(mix.channels()).isZero();
    }

    @Test
    void anAbortIsNoCleanEnd() throws Exception {
        exit("accept *:*", Status.OK.code());
        try (Socket socket = factory.createSocket(HOST, 443)) {
            socket.setSoLinger(true, 0);
        }

        assertThatIOException().isThrownBy(atExit.take().input()::readAllBytes);
    }

    private void exit(String policy, byte status) {
        mix.advertise(new MixInfo.Service(Request.EXIT_SERVICE, Request.EXIT_PORT, List.of(policy)));
        mix.listenBlocking(Request.EXIT_PORT, socket -> {
            try {
                socket.output().write(status);
                socket.output().flush();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            atExit.add(socket);
        });
    }
}
