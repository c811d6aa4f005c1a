package org.mixloom.recoding.internal.crypto;

import java.util.Optional;
import java.util.function.Function;

/** A private key held in a library's objects. These cannot be overwritten, so erasing drops the only reference. */
final class ErasableKey implements Kem.PrivateKey {
    private volatile Function<byte[], Optional<byte[]>> decapsulation;

    ErasableKey(Function<byte[], Optional<byte[]>> decapsulation) {
        this.decapsulation = decapsulation;
    }

    @Override
    public Optional<byte[]> decapsulate(byte[] ciphertext) {
        return decapsulation.apply(ciphertext);
    }

    @Override
    public void erase() {
        decapsulation = ciphertext -> Optional.empty();
    }
}
