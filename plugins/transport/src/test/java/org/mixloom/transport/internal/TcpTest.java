package org.mixloom.transport.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mixloom.api.HostPort;
import org.mixloom.api.transport.Frame;
import org.mixloom.testkit.transport.TransportRig;

class TcpTest {
    @ParameterizedTest
    @CsvSource({"AUTO,AUTO", "AUTO,JDK", "JDK,AUTO", "JDK,JDK"})
    void bothImplementationsOfTlsUnderstandEachOther(Tls dialing, Tls listening) throws IOException {
        try (var a = rig(dialing);
                var b = rig(listening)) {
            var ends = a.connect(b, new HostPort("localhost", b.address().port()));
            var frames = IntStream.range(0, 5000)
                    .mapToObj(i -> TransportRig.numbered(i, i, 512))
                    .toList();
            ends.dialer().send(frames);
            ends.acceptor().send(frames);
            assertThat(ends.acceptor().awaitFrames(5000)).map(Frame::channel).isSorted();
            assertThat(ends.dialer().awaitFrames(5000))
                    .map(TransportRig::number)
                    .isSorted();

            a.dial(b.address(), TransportRig.pin(b.key()), a.key()).awaitOpened();
            assertThat(b.peers()).containsExactly(Optional.empty(), Optional.of(TransportRig.pin(a.key())));
            assertThat(a.dial(b.address(), TransportRig.pin(a.key()), null).awaitClosed())
                    .isEqualTo(Causes.WRONG_KEY);
            b.refuse(true);
            assertThat(a.dial(b.address(), TransportRig.pin(b.key()), null).awaitClosed())
                    .isEqualTo(Causes.REFUSED);
        }
    }

    private static TransportRig rig(Tls tls) throws IOException {
        return new TransportRig(
                new TcpPlugin(),
                new TcpPlugin.Settings(
                        1,
                        tls,
                        100,
                        new Heartbeat(Duration.ofSeconds(5), Duration.ofSeconds(20)),
                        new Handshake(Duration.ofSeconds(20), 10)));
    }
}
