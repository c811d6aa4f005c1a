package org.mixloom.recoding.internal.crypto;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Hop;
import org.mixloom.api.recoding.LiveKey;
import org.mixloom.api.recoding.RefusedException;

/**
 * One public-key layer for one mix of a cascade: an encapsulated secret, then the content under a key from that secret.
 *
 * @param scheme names the scheme and its settings, so that parties who disagree on them share no key
 */
public record Envelope(String scheme, Kem kem, Suite suite) {
    /** A secret, with the envelope (for the sender) or its content (for the mix). */
    @SuppressWarnings("ArrayRecordComponent") // Moved, never compared.
    public record Layer(HopSecret secret, byte[] bytes) {}

    private static final String PURPOSE = "envelope";
    private static final int REPLAY_TAG_BYTES = 32;

    /** How much longer an envelope is than its content. */
    public int overhead() {
        return kem.ciphertextSize() + CellCipher.TAG_BYTES;
    }

    /** Seals the content for the mix at that position of the cascade. */
    public Layer seal(List<Hop> route, int position, byte[] content, SecureRandom random) throws RefusedException {
        Bytes key = route.get(position).key();
        Kem.Encapsulation made = kem.encapsulate(key, random);
        List<GlobalId> cascade = route.stream().map(Hop::mix).toList();
        var secret = new HopSecret(binding(cascade, position, key, made.ciphertext()), made.secret());
        byte[] envelope = Arrays.copyOf(made.ciphertext(), overhead() + content.length);
        suite.cipher(secret, PURPOSE, 0).seal(0, content, envelope, kem.ciphertextSize());
        return new Layer(secret, envelope);
    }

    /** Opens an envelope with the live key that authenticates it, and records it in that key's replay table. */
    public Layer open(List<GlobalId> cascade, int position, List<LiveKey<Kem.PrivateKey>> keys, byte[] envelope)
            throws RefusedException {
        byte[] ciphertext = Arrays.copyOf(envelope, kem.ciphertextSize());
        for (LiveKey<Kem.PrivateKey> key : keys) {
            Optional<byte[]> shared = key.privateKey().decapsulate(ciphertext);
            if (shared.isEmpty()) {
                continue;
            }
            var secret = new HopSecret(binding(cascade, position, key.publicKey(), ciphertext), shared.get());
            byte[] content = suite.cipher(secret, PURPOSE, 0).open(0, envelope, ciphertext.length);
            if (content != null) {
                // The tag comes from the same secret as the keys, so no two accepted envelopes share a key.
                key.replays().admit(secret.derive("replay", 0, REPLAY_TAG_BYTES));
                return new Layer(secret, content);
            }
        }
        throw new RefusedException("bad-envelope");
    }

    /** With the ciphertext bound in, another encoding of the same secret gives other keys and fails to authenticate. */
    private byte[] binding(List<GlobalId> cascade, int position, Bytes key, byte[] ciphertext) {
        byte[] name = ("mixloom/1 " + scheme).getBytes(StandardCharsets.US_ASCII);
        var out = ByteBuffer.allocate(
                3 * Integer.BYTES + name.length + cascade.size() * GlobalId.BYTES + key.length() + ciphertext.length);
        out.putInt(name.length).put(name).putInt(cascade.size());
        cascade.forEach(mix -> mix.write(out));
        return out.putInt(position).put(key.toArray()).put(ciphertext).array();
    }
}
