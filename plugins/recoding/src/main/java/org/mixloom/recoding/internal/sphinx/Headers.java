package org.mixloom.recoding.internal.sphinx;

import static org.bouncycastle.util.Bytes.xorTo;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.recoding.internal.crypto.Hkdf;
import org.mixloom.recoding.internal.crypto.Kem;
import org.mixloom.recoding.internal.crypto.Providers;
import org.mixloom.recoding.internal.crypto.X25519;

/** Builds headers: a group element, a MAC, and routing information with room for five records. For one thread. */
final class Headers {
    static final int MAX_HOPS = 5;
    static final int RECORD_BYTES = 60;
    static final int ROUTING_BYTES = MAX_HOPS * RECORD_BYTES;
    static final int ROUTING_OFFSET = X25519.BYTES + HopKeys.MAC_BYTES;
    static final int BYTES = ROUTING_OFFSET + ROUTING_BYTES;
    static final int ADDRESS_BYTES = 32;
    static final int IDENTIFIER_BYTES = 16;
    static final int FORWARD = 1;
    static final int FINAL = 2;

    /** A header, and the seed of each hop's payload key. */
    @SuppressWarnings("ArrayRecordComponent") // Moved, never compared.
    record Built(byte[] header, List<byte[]> seeds) {}

    private final X25519 x25519 = Providers.x25519();
    private final Hkdf hkdf = new Hkdf();
    private final Cipher aesCtr = Providers.cipher("AES/CTR/NoPadding");
    private final Mac hmac = Providers.hmac();

    /** Draws the secret and then the last hop's padding. */
    Built build(SphinxRoute route, SecureRandom random) throws RefusedException {
        byte[] secret = new byte[X25519.BYTES];
        random.nextBytes(secret);
        List<HopKeys> keys = agree(route, secret);
        byte[] alpha = x25519.publicKey(secret);
        Arrays.fill(secret, (byte) 0);

        List<byte[]> streams = keys.stream().map(hop -> hop.stream(aesCtr)).toList();
        int last = keys.size() - 1;
        byte[] routing = innermost(route, streams, random);
        byte[] mac = keys.get(last).mac(hmac, routing, 0);
        for (int i = last - 1; i >= 0; i--) {
            byte[] inner = routing;
            routing = new byte[ROUTING_BYTES];
            record(FORWARD, route, routing)
                    .put(route.nodes().get(i + 1).address().toArray())
                    .putLong(route.nodes().get(i).delayNanos())
                    .put(mac)
                    .put(inner, 0, ROUTING_BYTES - RECORD_BYTES);
            xorTo(ROUTING_BYTES, streams.get(i), routing);
            mac = keys.get(i).mac(hmac, routing, 0);
        }
        byte[] header =
                ByteBuffer.allocate(BYTES).put(alpha).put(mac).put(routing).array();
        return new Built(header, keys.stream().map(HopKeys::seed).toList());
    }

    /** X25519 clamps each scalar, so the blinds are applied one by one rather than as a product. */
    private List<HopKeys> agree(SphinxRoute route, byte[] secret) throws RefusedException {
        var keys = new ArrayList<HopKeys>();
        for (SphinxRoute.Node node : route.nodes()) {
            if (node.publicKey().length() != X25519.BYTES) {
                throw new RefusedException(Kem.BAD_KEY);
            }
            byte[] shared = x25519.multiply(secret, node.publicKey().toArray());
            for (HopKeys earlier : keys) {
                shared = x25519.multiply(earlier.blind(), shared);
            }
            keys.add(new HopKeys(hkdf, shared));
        }
        return keys;
    }

    private static byte[] innermost(SphinxRoute route, List<byte[]> streams, SecureRandom random) {
        int last = streams.size() - 1;
        int fillerOffset = ROUTING_BYTES - last * RECORD_BYTES;
        byte[] routing = new byte[ROUTING_BYTES];
        ByteBuffer out = record(FINAL, route, routing)
                .put(route.destination().toArray())
                .put(route.identifier().toArray());
        // Zeros here would show the last hop how long the route is.
        byte[] padding = new byte[fillerOffset - out.position()];
        random.nextBytes(padding);
        out.put(padding);
        xorTo(fillerOffset, streams.get(last), routing);
        // The filler: what the earlier hops will have shifted in by the time the packet arrives.
        for (int i = 0; i < last; i++) {
            xorTo((i + 1) * RECORD_BYTES, streams.get(i), ROUTING_BYTES - i * RECORD_BYTES, routing, fillerOffset);
        }
        return routing;
    }

    private static ByteBuffer record(int flag, SphinxRoute route, byte[] routing) {
        return ByteBuffer.wrap(routing).putInt(flag << 24 | route.version());
    }
}
