package org.mixloom.recoding.internal.crypto;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.RSAPublicKeySpec;
import java.util.Optional;
import java.util.function.Supplier;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import org.bouncycastle.util.BigIntegers;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Bytes;
import org.mixloom.api.recoding.Recoding;
import org.mixloom.api.recoding.RefusedException;

/**
 * A random secret under RSA-OAEP with SHA-256. A public key is the modulus alone; the exponent is 65537.
 *
 * @param bits the length of the modulus
 */
public record RsaKem(int bits) implements Kem {
    private static final int SECRET_BYTES = 32;
    private static final String OAEP = "RSA/ECB/OAEPPadding";
    // Spelled out because providers disagree on the default.
    private static final OAEPParameterSpec PARAMETERS =
            new OAEPParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT);

    @Override
    public int ciphertextSize() {
        return bits / Byte.SIZE;
    }

    @Override
    public Recoding.Keys<PrivateKey> generateKeys(SecureRandom random) {
        return generateKeys(random, Providers::conscrypt);
    }

    Recoding.Keys<PrivateKey> generateKeys(SecureRandom random, Supplier<Optional<Provider>> faster) {
        try {
            var generator = KeyPairGenerator.getInstance("RSA", "SunRsaSign");
            generator.initialize(new RSAKeyGenParameterSpec(bits, RSAKeyGenParameterSpec.F4), random);
            KeyPair pair = generator.generateKeyPair();
            BigInteger modulus = ((RSAPublicKey) pair.getPublic()).getModulus();
            return new Recoding.Keys<>(
                    Bytes.of(BigIntegers.asUnsignedByteArray(ciphertextSize(), modulus)),
                    new ErasableKey(new Decrypter(pair.getPrivate(), faster)::decrypt));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot make an RSA key", e);
        }
    }

    @Override
    public Encapsulation encapsulate(Bytes publicKey, SecureRandom random) throws RefusedException {
        var modulus = new BigInteger(1, publicKey.toArray());
        if (publicKey.length() != ciphertextSize() || modulus.bitLength() != bits || !modulus.testBit(0)) {
            throw new RefusedException(BAD_KEY);
        }
        byte[] secret = new byte[SECRET_BYTES];
        random.nextBytes(secret);
        try {
            Key key = KeyFactory.getInstance("RSA", "SunRsaSign")
                    .generatePublic(new RSAPublicKeySpec(modulus, RSAKeyGenParameterSpec.F4));
            Cipher cipher = Providers.cipher(OAEP);
            cipher.init(Cipher.ENCRYPT_MODE, key, PARAMETERS, random);
            return new Encapsulation(secret, cipher.doFinal(secret));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot encrypt with RSA-OAEP", e);
        }
    }

    /** Hands its key to the faster provider at the first use. Threads that race there only repeat the work. */
    private static final class Decrypter {
        private final Key key;
        private final Supplier<Optional<Provider>> faster;
        private volatile @Nullable Key translated;

        Decrypter(Key key, Supplier<Optional<Provider>> faster) {
            this.key = key;
            this.faster = faster;
        }

        Optional<byte[]> decrypt(byte[] ciphertext) {
            Optional<Provider> provider = faster.get();
            try {
                Cipher cipher = Providers.cipher(OAEP, provider.orElse(Providers.JDK_CIPHERS));
                cipher.init(Cipher.DECRYPT_MODE, provider.isPresent() ? translate(provider.get()) : key, PARAMETERS);
                return Optional.of(cipher.doFinal(ciphertext)).filter(secret -> secret.length == SECRET_BYTES);
            } catch (BadPaddingException | IllegalBlockSizeException e) {
                return Optional.empty();
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("cannot decrypt with RSA-OAEP", e);
            }
        }

        private Key translate(Provider provider) throws GeneralSecurityException {
            Key result = translated;
            if (result == null) {
                result = KeyFactory.getInstance("RSA", provider).translateKey(key);
                translated = result;
            }
            return result;
        }
    }
}
