package org.mixloom.recoding.internal.crypto;

import java.security.GeneralSecurityException;
import java.security.Provider;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.engines.ChaCha7539Engine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** The key stream of RFC 8439 with a zero nonce, from block 0. An instance serves one thread. */
public interface ChaCha20 {
    /** The length of the nonce. */
    int NONCE_BYTES = 12;

    /** Adds the key stream to the bytes from the offset to the end. */
    void apply(byte[] key, byte[] bytes, int offset);

    /** BoringSSL's. */
    static ChaCha20 conscrypt(Provider provider) {
        Cipher cipher = Providers.cipher("ChaCha20", provider);
        var nonce = new IvParameterSpec(new byte[NONCE_BYTES]);
        return (key, bytes, offset) -> {
            try {
                cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "ChaCha20"), nonce);
                cipher.doFinal(bytes, offset, bytes.length - offset, bytes, offset);
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("cannot apply ChaCha20", e);
            }
        };
    }

    /** Pure Java. The JDK's own would throw at a repeated key, which a repeated packet brings. */
    static ChaCha20 bouncyCastle() {
        var engine = new ChaCha7539Engine();
        return (key, bytes, offset) -> {
            engine.init(true, new ParametersWithIV(new KeyParameter(key), new byte[NONCE_BYTES]));
            engine.processBytes(bytes, offset, bytes.length - offset, bytes, offset);
        };
    }
}
