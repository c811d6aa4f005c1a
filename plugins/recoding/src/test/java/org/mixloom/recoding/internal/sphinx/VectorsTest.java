package org.mixloom.recoding.internal.sphinx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.mixloom.api.Bytes;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.recoding.internal.crypto.ChaCha20;
import org.mixloom.recoding.internal.crypto.Hkdf;
import org.mixloom.recoding.internal.crypto.Providers;

/** The expected bytes come from the crate sphinx-packet 0.8.0. */
class VectorsTest {
    private static final Map<String, String> REASONS =
            Map.of("length", "bad-size", "mac", "bad-mac", "flag", "bad-flag", "payload", "bad-payload");

    private final SphinxHop hop = new SphinxHop();
    private final SphinxSender sender = new SphinxSender();

    private static JsonNode vectors(String group) throws IOException {
        try (InputStream in = VectorsTest.class.getResourceAsStream("/sphinx-vectors.json")) {
            return new ObjectMapper().readTree(in).required(group);
        }
    }

    private static List<Named<JsonNode>> cases(String group) throws IOException {
        return vectors(group)
                .valueStream()
                .map(vector -> Named.of(vector.get("name").asText(), vector))
                .toList();
    }

    static List<Named<JsonNode>> forward() throws IOException {
        return cases("forward");
    }

    static List<Named<JsonNode>> surb() throws IOException {
        return cases("surb");
    }

    static List<Named<JsonNode>> reject() throws IOException {
        return cases("reject");
    }

    static List<Named<JsonNode>> rejectSurb() throws IOException {
        return cases("reject_surb");
    }

    @Test
    void primitives() throws IOException {
        JsonNode vector = vectors("primitives");
        var keys = new HopKeys(new Hkdf(), hex(vector, "shared_secret"));
        assertThat(keys.replayTag()).isEqualTo(Arrays.copyOfRange(hex(vector, "expanded"), 256, 288));
        assertThat(keys.stream(Providers.cipher("AES/CTR/NoPadding"))).isEqualTo(hex(vector, "header_stream"));
        for (ChaCha20 chaCha20 : List.of(Providers.chaCha20(), ChaCha20.bouncyCastle())) {
            var lioness = new Lioness(new Hkdf(), chaCha20, keys.seed());
            for (JsonNode pair : vector.required("lioness")) {
                byte[] block = hex(pair, "plaintext");
                lioness.encrypt(block, 0);
                assertThat(block).isEqualTo(hex(pair, "ciphertext"));
                lioness.decrypt(block, 0);
                assertThat(block).isEqualTo(hex(pair, "plaintext"));
            }
        }
    }

    @ParameterizedTest
    @MethodSource
    void forward(JsonNode vector) throws RefusedException {
        int size = vector.get("payload_size").asInt();
        assertThat(sender.packet(route(vector), hex(vector, "message"), size, draws(vector)))
                .isEqualTo(hex(vector, "packet"));
        assertThat(Payloads.unpad(follow(vector))).isEqualTo(hex(vector, "message"));
    }

    @ParameterizedTest
    @MethodSource
    void surb(JsonNode vector) throws RefusedException {
        SphinxSender.ReplyBlock made = sender.replyBlock(route(vector), draws(vector));
        assertThat(made.block().toArray()).isEqualTo(hex(vector, "surb"));
        SphinxSender.Reply reply = sender.reply(
                made.block(), hex(vector, "message"), vector.get("payload_size").asInt());
        assertThat(reply.firstHop()).isEqualTo(bytes(vector, "first_hop_address"));
        assertThat(reply.packet()).isEqualTo(hex(vector, "packet"));
        if (vector.has("recovery")) {
            assertThat(made.recovery()).isEqualTo(bytes(vector, "recovery"));
        }
        assertThat(read(vector, follow(vector))).isEqualTo(hex(vector, "message"));
    }

    @ParameterizedTest
    @MethodSource
    void reject(JsonNode vector) throws RefusedException {
        int failing = vector.get("fails_at_hop").asInt();
        byte[] packet = hex(vector, "packet");
        for (int i = 0; i < failing; i++) {
            packet = ((Unwrapped.Forward) hop.unwrap(authenticate(key(vector, i), packet), packet)).packet();
        }
        byte[] last = packet;
        assertThatThrownBy(() -> deliver(vector, key(vector, failing), last))
                .hasMessage(REASONS.get(vector.get("stage").asText()));
    }

    @ParameterizedTest
    @MethodSource
    void rejectSurb(JsonNode vector) {
        assertThatThrownBy(() -> sender.reply(bytes(vector, "surb"), new byte[1], 64))
                .hasMessage("bad-reply-block");
    }

    @ParameterizedTest
    @CsvSource({
        "original,",
        "original-with-alpha-plus-torsion,",
        "original-with-alpha-bit-255, bad-group-element",
        "zero-shared-secret, bad-group-element",
        "unknown-version, bad-version",
        "version-first-byte-nonzero, bad-version",
        "nonzero-after-end-marker, bad-payload"
    })
    void whatTheCrateAcceptsIsRefusedOrHasTheOriginalsTag(String name, String reason)
            throws IOException, RefusedException {
        Map<String, JsonNode> lenient =
                cases("lenient").stream().collect(Collectors.toMap(Named::getName, Named::getPayload));
        JsonNode vector = lenient.get(name);
        byte[] packet = hex(vector, "packet");
        if (reason == null) {
            assertThat(authenticate(key(vector, 0), packet).replayTag())
                    .isEqualTo(hex(lenient.get("original"), "crate_replay_tag"));
            assertThat(deliver(vector, key(vector, 0), packet)).isEqualTo(hex(vector, "crate_message"));
        } else {
            assertThatThrownBy(() -> deliver(vector, key(vector, 0), packet)).hasMessage(reason);
        }
    }

    /** Checks every hop, and returns the last one's payload. */
    private byte[] follow(JsonNode vector) throws RefusedException {
        byte[] current = hex(vector, "packet");
        for (JsonNode expected : vector.required("hops")) {
            assertThat(Providers.x25519().publicKey(hex(expected, "private_key")))
                    .isEqualTo(hex(expected, "public_key"));
            HopKeys keys = authenticate(hex(expected, "private_key"), current);
            assertThat(keys.sharedSecret()).isEqualTo(hex(expected, "shared_secret"));
            assertThat(keys.replayTag()).isEqualTo(hex(expected, "replay_tag"));
            Unwrapped unwrapped = hop.unwrap(keys, current);
            assertThat(unwrapped.version()).isEqualTo(expected.get("version").asInt());
            if (unwrapped instanceof Unwrapped.Forward forward) {
                assertThat(forward.nextAddress()).isEqualTo(hex(expected, "next_address"));
                assertThat(forward.delayNanos()).isEqualTo(delay(expected));
                current = forward.packet();
                assertThat(current).isEqualTo(hex(expected, "packet_out"));
            } else {
                var end = (Unwrapped.Final) unwrapped;
                assertThat(end.destination()).isEqualTo(hex(expected, "destination"));
                assertThat(end.identifier()).isEqualTo(hex(expected, "identifier"));
                current = end.payload();
                assertThat(current).isEqualTo(hex(expected, "payload_out"));
            }
        }
        return current;
    }

    private HopKeys authenticate(byte[] key, byte[] packet) throws RefusedException {
        return hop.authenticate(key, packet).orElseThrow(() -> new RefusedException(SphinxHop.BAD_MAC));
    }

    private byte[] deliver(JsonNode vector, byte[] key, byte[] packet) throws RefusedException {
        return read(vector, ((Unwrapped.Final) hop.unwrap(authenticate(key, packet), packet)).payload());
    }

    private byte[] read(JsonNode vector, byte[] payload) throws RefusedException {
        return vector.has("recovery") ? sender.recover(bytes(vector, "recovery"), payload) : Payloads.unpad(payload);
    }

    private static SphinxRoute route(JsonNode vector) {
        List<SphinxRoute.Node> nodes = vector.get("hops")
                .valueStream()
                .map(node -> new SphinxRoute.Node(bytes(node, "address"), bytes(node, "public_key"), delay(node)))
                .toList();
        return new SphinxRoute(
                vector.get("version").asInt(), nodes, bytes(vector, "destination"), bytes(vector, "identifier"));
    }

    /** A generator that hands out the vector's random input. */
    private static SecureRandom draws(JsonNode vector) {
        var rest = ByteBuffer.wrap(HexFormat.of()
                .parseHex(vector.get("initial_secret").asText()
                        + vector.get("final_padding").asText()));
        return new SecureRandom() {
            @Override
            public void nextBytes(byte[] bytes) {
                rest.get(bytes);
            }
        };
    }

    private static long delay(JsonNode node) {
        return HexFormat.fromHexDigitsToLong(node.path("delay").asText("0"));
    }

    private static byte[] key(JsonNode vector, int index) {
        return HexFormat.of().parseHex(vector.get("private_keys").get(index).asText());
    }

    private static Bytes bytes(JsonNode node, String field) {
        return Bytes.fromHex(node.required(field).asText());
    }

    private static byte[] hex(JsonNode node, String field) {
        return bytes(node, field).toArray();
    }
}
