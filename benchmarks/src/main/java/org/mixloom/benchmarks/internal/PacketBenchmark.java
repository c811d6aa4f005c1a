package org.mixloom.benchmarks.internal;

import java.security.SecureRandom;
import java.time.Duration;
import org.mixloom.api.Message;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.recoding.internal.NoRecoding;
import org.mixloom.recoding.internal.RsaOaepAes;
import org.mixloom.recoding.internal.Sphinx;
import org.mixloom.testkit.recoding.TestRoute;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Building a packet for three hops, and the first mix's work on it. */
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class PacketBenchmark extends Timing {
    @Param({"none", "rsa-oaep-aes", "sphinx"})
    public String scheme;

    @Param("1024")
    public int payloadSize;

    private final SecureRandom random = new SecureRandom();
    private PacketRecoding<?> recoding;
    private TestRoute<?> route;
    private byte[] payload;
    private byte[] packet;

    @Setup
    public void prepare() throws RefusedException {
        recoding = switch (scheme) {
            case "none" ->
                (PacketRecoding<?>) new NoRecoding().create(new NoRecoding.Settings(payloadSize, false), HOPS);
            case "rsa-oaep-aes" -> new RsaOaepAes().create(new RsaOaepAes.Settings(2048, 128, payloadSize), HOPS);
            case "sphinx" -> new Sphinx().create(new Sphinx.Settings(payloadSize, Duration.ofHours(1)), HOPS);
            default -> throw new IllegalArgumentException("no scheme is called " + scheme);
        };
        route = TestRoute.of(recoding, HOPS, 1);
        payload = route.payload();
        packet = build();
    }

    @Benchmark
    public byte[] build() throws RefusedException {
        Message message = Message.packet(payload.clone());
        message.setRoute(route.hops());
        recoding.wrap(message, random);
        return message.payload();
    }

    @Benchmark
    public byte[] unwrap() throws RefusedException {
        route.mix(0).forgetReplays();
        return route.mix(0).recode(Message.packet(packet.clone())).get(0).payload();
    }
}
