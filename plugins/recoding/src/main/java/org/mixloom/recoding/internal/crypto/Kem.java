package org.mixloom.recoding.internal.crypto;

import java.security.SecureRandom;
import java.util.Optional;
import org.mixloom.api.Bytes;
import org.mixloom.api.recoding.Recoding;
import org.mixloom.api.recoding.RefusedException;

/** A key encapsulation mechanism. Any thread may use it and its keys. */
public interface Kem {
    /** A mix's private key. */
    interface PrivateKey {
        /** The secret. For a ciphertext made for another key, or once erased: nothing, or an unrelated secret. */
        Optional<byte[]> decapsulate(byte[] ciphertext);

        /** Makes the key unusable. */
        void erase();
    }

    /** A fresh secret, and the ciphertext from which the key's owner gets it. */
    @SuppressWarnings("ArrayRecordComponent") // Moved, never compared.
    record Encapsulation(byte[] secret, byte[] ciphertext) {}

    /** The refusal of a malformed public key. */
    String BAD_KEY = "bad-key";

    /** The length of every ciphertext. */
    int ciphertextSize();

    /** Makes keys from this generator alone. */
    Recoding.Keys<PrivateKey> generateKeys(SecureRandom random);

    /** Makes a secret for the key's owner, from this generator alone. */
    Encapsulation encapsulate(Bytes publicKey, SecureRandom random) throws RefusedException;
}
