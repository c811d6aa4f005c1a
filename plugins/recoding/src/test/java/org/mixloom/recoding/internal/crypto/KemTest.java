package org.mixloom.recoding.internal.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.Provider;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mixloom.api.Bytes;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.testkit.recoding.TestRoute;

class KemTest {
    private final SecureRandom random = TestRoute.seeded(1);

    static List<Kem> kems() {
        return List.of(new RsaKem(2048), new XWingKem());
    }

    @ParameterizedTest
    @MethodSource("kems")
    void aKeyWorksUntilItIsErased(Kem kem) throws RefusedException {
        var keys = kem.generateKeys(random);
        var made = kem.encapsulate(keys.publicKey(), random);
        assertThat(made.ciphertext()).hasSize(kem.ciphertextSize());
        assertThat(keys.privateKey().decapsulate(made.ciphertext()).orElseThrow())
                .isEqualTo(made.secret());
        for (int fill : new int[] {0, 0xff}) {
            byte[] degenerate = filled(kem.ciphertextSize(), fill);
            assertThat(keys.privateKey().decapsulate(degenerate).map(Bytes::of))
                    .isNotEqualTo(Optional.of(Bytes.of(made.secret())));
            assertThatThrownBy(() ->
                            kem.encapsulate(Bytes.of(filled(keys.publicKey().length(), fill & 0xfe)), random))
                    .hasMessage("bad-key");
        }
        keys.privateKey().erase();
        assertThat(keys.privateKey().decapsulate(made.ciphertext())).isEmpty();
    }

    @Test
    void rsaWorksWithoutTheNativeLibrary() throws RefusedException {
        var kem = new RsaKem(2048);
        var keys = kem.generateKeys(random, Optional::<Provider>empty);
        var made = kem.encapsulate(keys.publicKey(), random);
        assertThat(keys.privateKey().decapsulate(made.ciphertext()).orElseThrow())
                .isEqualTo(made.secret());
        assertThat(keys.privateKey().decapsulate(filled(256, 0xff))).isEmpty();
    }

    @Test
    void x25519IsTheSameWithoutTheNativeLibrary() throws RefusedException {
        byte[] scalar = filled(32, 7);
        byte[] point = X25519.bouncyCastle().publicKey(filled(32, 8));
        assertThat(Providers.x25519().multiply(scalar, point))
                .isEqualTo(X25519.bouncyCastle().multiply(scalar, point));
        assertThat(scalar).containsOnly(7);
        for (X25519 x25519 : List.of(Providers.x25519(), X25519.bouncyCastle())) {
            assertThatThrownBy(() -> x25519.multiply(scalar, new byte[32])).hasMessage("bad-group-element");
        }
        assertThat(java.security.Security.getProvider("Conscrypt")).isNull();
    }

    private static byte[] filled(int length, int value) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) value);
        return bytes;
    }
}
