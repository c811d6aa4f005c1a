package org.mixloom.recoding.internal.channel;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.recoding.internal.crypto.CellCipher;
import org.mixloom.recoding.internal.crypto.Providers;

/**
 * Turns a counter into a cell's first block by one AES encryption. In clear, the gaps between counters would match a
 * mix's input to its output. The block is also the unpredictable IV that CBC needs (NIST SP 800-38A, appendix C).
 */
final class CounterMask {
    private final Cipher cipher = Providers.cipher("AES/ECB/NoPadding");
    private final ByteBuffer block = ByteBuffer.allocate(CellCipher.BLOCK_BYTES);
    private final SecretKeySpec key;
    private int mode;

    CounterMask(byte[] key) {
        this.key = new SecretKeySpec(key, "AES");
    }

    void hide(long counter, byte[] cell) {
        apply(
                Cipher.ENCRYPT_MODE,
                block.putLong(0, 0).putLong(Long.BYTES, counter).array(),
                cell);
    }

    long reveal(byte[] cell) throws RefusedException {
        apply(Cipher.DECRYPT_MODE, cell, block.array());
        long counter = block.getLong(Long.BYTES);
        if (block.getLong(0) != 0 || counter < 0) {
            throw new RefusedException("bad-tag");
        }
        return counter;
    }

    private void apply(int wanted, byte[] in, byte[] out) {
        try {
            if (mode != wanted) {
                cipher.init(wanted, key);
                mode = wanted;
            }
            cipher.doFinal(in, 0, CellCipher.BLOCK_BYTES, out, 0);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot apply AES to a counter", e);
        }
    }
}
