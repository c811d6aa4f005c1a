package org.mixloom.service.internal.rendezvous;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.junit.jupiter.api.Test;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.support.Splice;
import org.mixloom.testkit.service.ServiceHarness;

class RendezvousTest {
    private static final int PORT = 65001;
    private static final Ed25519PrivateKeyParameters KEY = new Ed25519PrivateKeyParameters(new byte[32]);

    private final ServiceHarness<RendezvousPlugin.Settings> mix =
            ServiceHarness.start(new RendezvousPlugin(), new RendezvousPlugin.Settings(true, PORT, 16384), 1);

    @Test
    void manyChannelsShareOneRateOfChecksAndAHostStillGetsItsTurn() {
        flood(10);
        assertThat(mix.counter("bad-signature")).isEqualTo(400);

        Splice host = offer("host", this::sign);
        mix.advance(Duration.ofMillis(10));
        assertThat(host.take(1)).as("the mix's consent").containsExactly(0);

        mix.advance(Duration.ofSeconds(2));
        assertThat(mix.counter("bad-signature")).isBetween(2390L, 2400L);
        assertThat(mix.counter("timed-out")).isEqualTo(4000 - mix.counter("bad-signature"));
        assertThat(host.hasEnded()).isFalse();
    }

    @Test
    void aStreamThatEndsWhileItWaitsCostsNoCheck() {
        flood(2);
        mix.breakPaths();
        mix.advance(Duration.ofSeconds(2));

        assertThat(mix.counter("bad-signature")).isEqualTo(400);
        assertThat(mix.counter("timed-out")).isZero();
    }

    @Test
    void aGreetingOfNoKnownKindOrCutShortIsReset() {
        Splice unknown = open("a", new byte[] {3});
        Splice cut = open("a", new byte[] {2, 0, 0});
        cut.stream().shutdownOutput();
        mix.settle();

        assertThat(List.of(unknown, cut)).allMatch(Splice::hasEnded);
        assertThat(List.of(mix.counter("malformed"), mix.counter("cut-short"))).containsOnly(1L);
    }

    /** As many offers as each channel's own limit lets through. */
    private void flood(int channels) {
        byte[] wrong = new byte[Ed25519.SIGNATURE_SIZE];
        Arrays.fill(wrong, (byte) -1);
        for (int offer = 0; offer < 400 * channels; offer++) {
            offer("flood " + offer % channels, challenge -> wrong);
        }
        mix.settle();
    }

    private Splice offer(String channel, UnaryOperator<byte[]> signer) {
        Splice host = open(
                channel,
                ByteBuffer.allocate(41)
                        .put((byte) 1)
                        .put(KEY.generatePublicKey().getEncoded())
                        .array());
        host.watch(() -> {
            byte[] challenge = host.take(32);
            if (challenge != null) {
                host.stream().write(signer.apply(challenge));
            }
        });
        return host;
    }

    private byte[] sign(byte[] challenge) {
        var message = ByteBuffer.allocate(76).put("mixloom rendezvous 1".getBytes(StandardCharsets.US_ASCII));
        mix.self().write(message);
        byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
        KEY.sign(Ed25519.Algorithm.Ed25519, null, message.put(challenge).array(), 0, 76, signature, 0);
        return signature;
    }

    private Splice open(String channel, byte[] first) {
        Splice splice = Splice.open(
                handler -> mix.client().openStream(Destination.anyMix(PORT).isolatedBy(channel), handler));
        splice.stream().write(first);
        return splice;
    }
}
