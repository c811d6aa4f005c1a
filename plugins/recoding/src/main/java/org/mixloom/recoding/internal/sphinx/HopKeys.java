package org.mixloom.recoding.internal.sphinx;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.mixloom.recoding.internal.crypto.Hkdf;

/** What the sender and one hop derive from their X25519 result. */
public final class HopKeys {
    static final int SEED_BYTES = 16;
    static final int MAC_BYTES = 16;

    private static final int STREAM_BYTES = Headers.ROUTING_BYTES + Headers.RECORD_BYTES;
    private static final byte[] INFO =
            "Dwste mou enan moxlo arketa makru kai ena upomoxlio gia na ton topothetisw kai tha kinisw thn gh."
                    .getBytes(StandardCharsets.US_ASCII);

    private final byte[] sharedSecret;
    private final byte[] expanded;

    HopKeys(Hkdf hkdf, byte[] sharedSecret) {
        this.sharedSecret = sharedSecret;
        this.expanded = hkdf.derive(new byte[0], sharedSecret, INFO, 288);
    }

    /** The X25519 result. */
    public byte[] sharedSecret() {
        return sharedSecret.clone();
    }

    /** The same for every form of a packet that the hop accepts, which the packet's bytes are not. */
    public byte[] replayTag() {
        return Arrays.copyOfRange(expanded, 256, 288);
    }

    byte[] seed() {
        return Arrays.copyOfRange(expanded, 32, 32 + SEED_BYTES);
    }

    byte[] blind() {
        return Arrays.copyOfRange(expanded, 224, 256);
    }

    /** The key stream that covers the routing information and one more record. */
    byte[] stream(Cipher aesCtr) {
        try {
            aesCtr.init(
                    Cipher.ENCRYPT_MODE, new SecretKeySpec(expanded, 0, 16, "AES"), new IvParameterSpec(new byte[16]));
            return aesCtr.doFinal(new byte[STREAM_BYTES]);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot apply AES-CTR", e);
        }
    }

    /** The MAC of the routing information that starts at the offset. */
    byte[] mac(Mac hmac, byte[] bytes, int offset) {
        try {
            hmac.init(new SecretKeySpec(expanded, 16, 16, "HmacSHA256"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot apply HMAC", e);
        }
        hmac.update(bytes, offset, Headers.ROUTING_BYTES);
        return Arrays.copyOf(hmac.doFinal(), MAC_BYTES);
    }
}
