package org.mixloom.recoding.internal.crypto;

import java.security.SecureRandom;
import java.util.Optional;
import org.bouncycastle.pqc.crypto.xwing.XWingKEMExtractor;
import org.bouncycastle.pqc.crypto.xwing.XWingKEMGenerator;
import org.bouncycastle.pqc.crypto.xwing.XWingKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.xwing.XWingKeyPairGenerator;
import org.bouncycastle.pqc.crypto.xwing.XWingPrivateKeyParameters;
import org.bouncycastle.pqc.crypto.xwing.XWingPublicKeyParameters;
import org.mixloom.api.Bytes;
import org.mixloom.api.recoding.Recoding;
import org.mixloom.api.recoding.RefusedException;

/** X-Wing: X25519 and ML-KEM-768, combined so that the secret is safe while either is. */
public record XWingKem() implements Kem {
    private static final int PUBLIC_KEY_BYTES = 1216;

    @Override
    public int ciphertextSize() {
        return 1120;
    }

    @Override
    public Recoding.Keys<PrivateKey> generateKeys(SecureRandom random) {
        var generator = new XWingKeyPairGenerator();
        generator.init(new XWingKeyGenerationParameters(random));
        var pair = generator.generateKeyPair();
        var privateKey = (XWingPrivateKeyParameters) pair.getPrivate();
        return new Recoding.Keys<>(
                Bytes.of(((XWingPublicKeyParameters) pair.getPublic()).getEncoded()),
                new ErasableKey(ciphertext -> decapsulate(privateKey, ciphertext)));
    }

    @Override
    public Encapsulation encapsulate(Bytes publicKey, SecureRandom random) throws RefusedException {
        if (publicKey.length() != PUBLIC_KEY_BYTES) {
            throw new RefusedException(BAD_KEY);
        }
        try {
            var result = new XWingKEMGenerator(random)
                    .generateEncapsulated(new XWingPublicKeyParameters(publicKey.toArray()));
            return new Encapsulation(result.getSecret(), result.getEncapsulation());
        } catch (IllegalArgumentException | IllegalStateException e) {
            // ML-KEM's coefficients are out of range, or the X25519 point is of low order.
            throw new RefusedException(BAD_KEY);
        }
    }

    private static Optional<byte[]> decapsulate(XWingPrivateKeyParameters key, byte[] ciphertext) {
        try {
            return Optional.of(new XWingKEMExtractor(key).extractSecret(ciphertext));
        } catch (IllegalStateException e) {
            // The X25519 point is of low order.
            return Optional.empty();
        }
    }
}
