package org.mixloom.recoding.internal.crypto;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The paper's ciphers: AES, and then HMAC-SHA-256 over the counter and all that precedes the tag. */
final class HmacCipher implements CellCipher {
    private final Cipher cipher;
    private final boolean ivInCell;
    private final SecretKeySpec key;
    private final Mac mac = Providers.hmac();
    private final ByteBuffer counterBlock = ByteBuffer.allocate(BLOCK_BYTES);

    private HmacCipher(String transformation, boolean ivInCell, SecretKeySpec key, SecretKeySpec macKey) {
        this.cipher = Providers.cipher(transformation);
        this.ivInCell = ivInCell;
        this.key = key;
        try {
            mac.init(macKey);
        } catch (InvalidKeyException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** OFB needs only a unique IV, so the counter serves. */
    static HmacCipher ofb(SecretKeySpec key, SecretKeySpec macKey) {
        return new HmacCipher("AES/OFB/NoPadding", false, key, macKey);
    }

    /** CBC needs an unpredictable IV, which is the cell's first block. Ciphertext stealing makes padding needless. */
    static HmacCipher cbc(SecretKeySpec key, SecretKeySpec macKey) {
        return new HmacCipher("AES/CTS/NoPadding", true, key, macKey);
    }

    @Override
    public void seal(long counter, byte[] plain, byte[] cell, int offset) {
        counterBlock.putLong(Long.BYTES, counter);
        try {
            cipher.init(Cipher.ENCRYPT_MODE, key, iv(cell));
            cipher.doFinal(plain, 0, plain.length, cell, offset);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot encrypt with " + cipher.getAlgorithm(), e);
        }
        System.arraycopy(tag(cell), 0, cell, cell.length - TAG_BYTES, TAG_BYTES);
    }

    @Override
    public byte @Nullable [] open(long counter, byte[] cell, int offset) {
        counterBlock.putLong(Long.BYTES, counter);
        int end = cell.length - TAG_BYTES;
        if (!MessageDigest.isEqual(tag(cell), Arrays.copyOfRange(cell, end, cell.length))) {
            return null;
        }
        try {
            cipher.init(Cipher.DECRYPT_MODE, key, iv(cell));
            return cipher.doFinal(cell, offset, end - offset);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot decrypt with " + cipher.getAlgorithm(), e);
        }
    }

    private IvParameterSpec iv(byte[] cell) {
        return new IvParameterSpec(ivInCell ? cell : counterBlock.array(), 0, BLOCK_BYTES);
    }

    private byte[] tag(byte[] cell) {
        mac.update(counterBlock.array());
        mac.update(cell, 0, cell.length - TAG_BYTES);
        return Arrays.copyOf(mac.doFinal(), TAG_BYTES);
    }
}
