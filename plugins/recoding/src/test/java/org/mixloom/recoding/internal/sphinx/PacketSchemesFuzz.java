package org.mixloom.recoding.internal.sphinx;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.mixloom.api.Bytes;
import org.mixloom.api.Direction;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Hop;
import org.mixloom.api.HopHeader;
import org.mixloom.api.Message;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.recoding.ReplyCoder;
import org.mixloom.recoding.internal.HostileKeys;
import org.mixloom.recoding.internal.RsaOaepAes;
import org.mixloom.recoding.internal.crypto.Hkdf;
import org.mixloom.recoding.internal.crypto.Providers;
import org.mixloom.recoding.internal.crypto.X25519;
import org.mixloom.recoding.internal.packet.NestedEnvelopes;
import org.mixloom.recoding.internal.plain.PlainPackets;
import org.mixloom.testkit.internal.Seed;
import org.mixloom.testkit.internal.Tape;
import org.mixloom.testkit.recoding.TestRoute;

/** Sphinx, rsa-oaep-aes and packets in clear: at each mix, at a replier and at the client that reads a reply. */
public final class PacketSchemesFuzz {
    private static final int HOPS = 2;
    private static final int PAYLOAD = 128;
    private static final long MAX_DELAY = Duration.ofHours(1).toNanos();
    private static final GlobalId CLIENT = new GlobalId(7, 7);
    private static final List<TestRoute<?>> ROUTES = List.of(
            TestRoute.of(new SphinxScheme(PAYLOAD, Duration.ofNanos(MAX_DELAY)), HOPS, 1),
            TestRoute.of(new RsaOaepAes().create(new RsaOaepAes.Settings(2048, 128, PAYLOAD), HOPS), HOPS, 1),
            TestRoute.of(new PlainPackets(PAYLOAD, 5), HOPS, 1));

    private final Tape tape;
    private final TestRoute<?> route;
    private final PacketRecoding<?> scheme;
    private final boolean protects;

    private PacketSchemesFuzz(Tape tape) {
        this.tape = tape;
        TestRoute<?> keys = tape.oneOf(ROUTES);
        route = keys.reusingKeys(keys.scheme(), HOPS, 2);
        scheme = (PacketRecoding<?>) route.scheme();
        protects = !(scheme instanceof PlainPackets);
    }

    public static void fuzzerInitialize(String[] arguments) throws IOException {
        byte[] padded = ByteBuffer.allocate(PAYLOAD + Payloads.OVERHEAD)
                .put(PAYLOAD + Payloads.OVERHEAD - 1, (byte) 1)
                .array();
        for (int scheme = 0; scheme < ROUTES.size(); scheme++) {
            Seed.of(scheme, 0)
                    .chunk("payload")
                    .number(5)
                    .number(6)
                    .number(7)
                    .number(8)
                    .then(0, 0)
                    .save(arguments);
            for (int flag : new int[] {Headers.FORWARD, Headers.FINAL}) {
                byte[] record = ByteBuffer.allocate(60)
                        .putInt(flag << 24 | SphinxRoute.VERSION)
                        .array();
                Seed.of(scheme, 1).chunk(record).chunk(padded).save(arguments);
            }
            Seed.of(scheme, 2, 0).chunk("junk").save(arguments);
            Seed.of(scheme, 3, 0, 1, 1, 0, 5, 0).save(arguments);
            Seed.of(scheme, 4).chunk("reply").then(0, 0, 0, 0, 0).save(arguments);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws RefusedException {
        var run = new PacketSchemesFuzz(new Tape(input));
        switch (run.tape.below(5)) {
            case 0 -> run.changedPacket();
            case 1 -> run.sealedPacket();
            case 2 -> run.rawPacket();
            case 3 -> run.hostileKey();
            default -> run.reply();
        }
    }

    /** A packet arrives, once and with its headers, exactly if nobody has changed it. */
    private void changedPacket() throws RefusedException {
        byte[] payload = tape.chunk(PAYLOAD);
        List<Hop> hops = List.of(route.mix(0).hop(header()), route.mix(1).hop(header()));
        byte[] packet = wrap(hops, payload);
        boolean intact = true;
        for (int position = 0; position < HOPS; position++) {
            byte[] sent = tape.patched(packet);
            intact &= Arrays.equals(sent, packet);
            HopHeader header = hops.get(position).header();
            Optional<Message> out = recode(position, sent);
            if (intact) {
                boolean allowed = !(scheme instanceof SphinxScheme)
                        || (header.delayNanos() >= 0 && header.delayNanos() <= MAX_DELAY);
                assertThat(out.map(Message::header)).isEqualTo(allowed ? Optional.of(header) : Optional.empty());
            }
            if (out.isEmpty() || (!intact && !protects)) {
                return;
            }
            assertThat(recode(position, sent).isPresent())
                    .as("the replay passed")
                    .isEqualTo(!protects);
            packet = out.get().payload();
        }
        assertThat(intact).as("a packet that arrived was unchanged").isTrue();
        assertThat(packet).isEqualTo(payload);
    }

    /** Anybody can authenticate any bytes for a mix. */
    private void sealedPacket() throws RefusedException {
        byte[] packet;
        if (scheme instanceof NestedEnvelopes nested) {
            byte[] content = tape.chunk(
                    scheme.size(Direction.REQUEST, 0) - nested.envelope().overhead());
            packet = nested.envelope()
                    .seal(route.hops(), 0, content, route.random())
                    .bytes();
        } else {
            packet = protects ? sealForSphinx() : tape.chunk(scheme.size(Direction.REQUEST, 0));
        }
        recode(0, packet).ifPresent(out -> recode(1, out.payload()));
        servesAnHonestClient();
    }

    private byte[] sealForSphinx() throws RefusedException {
        byte[] secret = Arrays.copyOf(route.payload(), X25519.BYTES);
        var hkdf = new Hkdf();
        var keys = new HopKeys(
                hkdf,
                Providers.x25519().multiply(secret, route.hops().get(0).key().toArray()));
        byte[] routing = tape.chunk(Headers.ROUTING_BYTES);
        org.bouncycastle.util.Bytes.xorTo(routing.length, keys.stream(Providers.cipher("AES/CTR/NoPadding")), routing);
        byte[] packet = ByteBuffer.allocate(scheme.size(Direction.REQUEST, 0))
                .put(Providers.x25519().publicKey(secret))
                .put(keys.mac(Providers.hmac(), routing, 0))
                .put(routing)
                .put(tape.chunk(PAYLOAD + Payloads.OVERHEAD))
                .array();
        new Lioness(hkdf, Providers.chaCha20(), keys.seed()).encrypt(packet, Headers.BYTES);
        return packet;
    }

    private void rawPacket() throws RefusedException {
        int position = tape.below(HOPS);
        Optional<Message> out = recode(position, tape.chunk(scheme.size(Direction.REQUEST, position)));
        assertThat(protects && out.isPresent()).as("junk passed").isFalse();
        servesAnHonestClient();
    }

    private void hostileKey() {
        List<Hop> hops = HostileKeys.on(route, tape);
        try {
            assertThat(wrap(hops, route.payload())).hasSize(scheme.size(Direction.REQUEST, 0));
            Optional<ReplyCoder> coder = scheme.replyCoder(route.random());
            if (coder.isPresent()) {
                assertThat(coder.get().create(hops, CLIENT).block().length())
                        .isEqualTo(coder.get().blockSize());
            }
        } catch (RefusedException e) {
            assertThat(e.reason()).isIn(HostileKeys.REFUSALS);
        }
    }

    /** The block may be changed before it is used, and the reply on each link. The client reads it or refuses it. */
    private void reply() throws RefusedException {
        Optional<ReplyCoder> made = scheme.replyCoder(route.random());
        if (made.isEmpty()) {
            return;
        }
        ReplyCoder coder = made.get();
        ReplyCoder.Created created = coder.create(route.hops(), CLIENT);
        byte[] payload = tape.chunk(PAYLOAD);
        byte[] block = tape.flag() ? tape.chunk() : tape.patched(created.block().toArray());
        boolean blockIntact = Bytes.of(block).equals(created.block());
        boolean intact = true;
        try {
            byte[] packet = coder.reply(Bytes.of(block), payload.clone()).payload();
            for (int position = 0; position <= HOPS; position++) {
                byte[] sent = tape.patched(packet);
                intact &= Arrays.equals(sent, packet);
                packet = position == HOPS
                        ? sent
                        : recode(position, sent)
                                .orElseThrow(() -> new RefusedException("dropped"))
                                .payload();
            }
            ReplyCoder.Opened opened =
                    coder.open(packet, id -> Optional.of(created.secret()).filter(unused -> id.equals(created.id())));
            assertThat(opened.payload()).hasSize(PAYLOAD);
            if (protects || (intact && blockIntact)) {
                // Two changes, one in the block and one in the packet, may undo each other.
                assertThat(intact || !blockIntact)
                        .as("a reply that arrived was unchanged")
                        .isTrue();
                assertThat(opened.payload()).isEqualTo(payload);
            }
        } catch (RefusedException e) {
            assertThat(intact && blockIntact)
                    .as("an honest reply got %s", e.reason())
                    .isFalse();
        }
    }

    private HopHeader header() {
        long delay = tape.number();
        long own = tape.number();
        return new HopHeader(delay, own, ~own);
    }

    private byte[] wrap(List<Hop> hops, byte[] payload) throws RefusedException {
        Message message = Message.packet(payload.clone());
        message.setRoute(hops);
        scheme.wrap(message, route.random());
        return message.payload();
    }

    /** What a mix forwards has the one size that the next link, or Layer 4, relies on. */
    private Optional<Message> recode(int position, byte[] packet) {
        try {
            Message out =
                    route.mix(position).recode(Message.packet(packet.clone())).get(0);
            assertThat(out.payload()).hasSize(out.nextHop() == null ? PAYLOAD : scheme.size(Direction.REQUEST, 1));
            return Optional.of(out);
        } catch (RefusedException e) {
            return Optional.empty();
        }
    }

    private void servesAnHonestClient() throws RefusedException {
        byte[] payload = route.payload();
        assertThat(recode(0, wrap(route.hops(), payload))
                        .flatMap(out -> recode(1, out.payload()))
                        .orElseThrow()
                        .payload())
                .isEqualTo(payload);
    }
}
