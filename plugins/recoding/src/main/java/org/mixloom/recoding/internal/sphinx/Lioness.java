package org.mixloom.recoding.internal.sphinx;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.mixloom.recoding.internal.crypto.ChaCha20;
import org.mixloom.recoding.internal.crypto.Hkdf;

/** Anderson and Biham's wide-block cipher, composed of ChaCha20 and keyed BLAKE2b. It works in place. */
final class Lioness {
    private static final int LEFT_BYTES = 32;

    /** The left half and one byte. */
    static final int MIN_BLOCK_BYTES = LEFT_BYTES + 1;

    private static final int HASH_KEY_BYTES = 64;
    private static final int SECOND_PAIR = LEFT_BYTES + HASH_KEY_BYTES;
    private static final byte[] SALT =
            "sphinx-payload-key-V01-CS01-HKDF:SHA256-SALT".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] INFO =
            "sphinx-payload-key-V01-CS01-HKDF:SHA256-INFO".getBytes(StandardCharsets.US_ASCII);

    private final ChaCha20 chaCha20;
    private final byte[] key;

    Lioness(Hkdf hkdf, ChaCha20 chaCha20, byte[] seed) {
        this.chaCha20 = chaCha20;
        key = hkdf.derive(SALT, seed, INFO, 2 * SECOND_PAIR);
    }

    /** Encrypts from the offset to the end. */
    void encrypt(byte[] block, int offset) {
        stream(0, block, offset);
        hash(LEFT_BYTES, block, offset);
        stream(SECOND_PAIR, block, offset);
        hash(SECOND_PAIR + LEFT_BYTES, block, offset);
    }

    /** Decrypts from the offset to the end. */
    void decrypt(byte[] block, int offset) {
        hash(SECOND_PAIR + LEFT_BYTES, block, offset);
        stream(SECOND_PAIR, block, offset);
        hash(LEFT_BYTES, block, offset);
        stream(0, block, offset);
    }

    private void stream(int keyOffset, byte[] block, int left) {
        byte[] streamKey = Arrays.copyOfRange(key, keyOffset, keyOffset + LEFT_BYTES);
        org.bouncycastle.util.Bytes.xorTo(LEFT_BYTES, block, left, streamKey, 0);
        chaCha20.apply(streamKey, block, left + LEFT_BYTES);
    }

    private void hash(int keyOffset, byte[] block, int left) {
        var blake = new Blake2bDigest(
                Arrays.copyOfRange(key, keyOffset, keyOffset + HASH_KEY_BYTES), LEFT_BYTES, null, null);
        int right = left + LEFT_BYTES;
        blake.update(block, right, block.length - right);
        byte[] digest = new byte[LEFT_BYTES];
        blake.doFinal(digest, 0);
        org.bouncycastle.util.Bytes.xorTo(LEFT_BYTES, digest, 0, block, left);
    }
}
