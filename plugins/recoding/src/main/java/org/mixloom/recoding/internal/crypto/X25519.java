package org.mixloom.recoding.internal.crypto;

import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import javax.crypto.KeyAgreement;
import org.conscrypt.OpenSSLX25519PrivateKey;
import org.conscrypt.OpenSSLX25519PublicKey;
import org.mixloom.api.recoding.RefusedException;

/** The function of RFC 7748 on raw bytes. An instance serves one thread; {@link Providers#x25519} makes one. */
public interface X25519 {
    /** The length of a scalar and of a point. */
    int BYTES = 32;

    /** The refusal of a point that is malformed or of low order. */
    String BAD_POINT = "bad-group-element";

    /**
     * Clamps the scalar and multiplies the point by it.
     *
     * @throws RefusedException if the result is zero, which anybody could have predicted
     */
    byte[] multiply(byte[] scalar, byte[] point) throws RefusedException;

    /** The scalar times the base point. */
    default byte[] publicKey(byte[] scalar) {
        byte[] base = new byte[BYTES];
        base[0] = 9;
        try {
            return multiply(scalar, base);
        } catch (RefusedException e) {
            throw new IllegalStateException("no clamped scalar takes the base point to zero", e);
        }
    }

    /** BoringSSL's. */
    static X25519 conscrypt(Provider provider) {
        KeyAgreement agreement;
        try {
            agreement = KeyAgreement.getInstance("XDH", provider);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Conscrypt lacks X25519", e);
        }
        return (scalar, point) -> {
            var key = new OpenSSLX25519PrivateKey(scalar);
            try {
                agreement.init(key);
                agreement.doPhase(new OpenSSLX25519PublicKey(point), true);
                return agreement.generateSecret();
            } catch (InvalidKeyException e) {
                throw new RefusedException(BAD_POINT);
            } finally {
                key.destroy();
            }
        };
    }

    /** Pure Java. */
    static X25519 bouncyCastle() {
        return (scalar, point) -> {
            byte[] result = new byte[BYTES];
            if (!org.bouncycastle.math.ec.rfc7748.X25519.calculateAgreement(scalar, 0, point, 0, result, 0)) {
                throw new RefusedException(BAD_POINT);
            }
            return result;
        };
    }
}
