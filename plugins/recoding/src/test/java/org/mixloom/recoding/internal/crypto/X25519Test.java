package org.mixloom.recoding.internal.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mixloom.api.recoding.RefusedException;

/** The rules of RFC 7748, sections 5 and 6.1, in both implementations. */
class X25519Test {
    private static final BigInteger PRIME = BigInteger.TWO.pow(255).subtract(BigInteger.valueOf(19));
    private static final BigInteger A = BigInteger.valueOf(486662);

    private final byte[] scalar = encode(new BigInteger(256, new Random(1)));

    static List<Named<X25519>> implementations() {
        return List.of(Named.of("preferred", Providers.x25519()), Named.of("fallback", X25519.bouncyCastle()));
    }

    private static byte[] encode(BigInteger value) {
        return org.bouncycastle.util.Arrays.reverse(BigIntegers.asUnsignedByteArray(X25519.BYTES, value));
    }

    @ParameterizedTest
    @MethodSource("implementations")
    void everyEncodingOfALowOrderPointIsRefusedAndLeavesNoTrace(X25519 x25519) throws RefusedException {
        byte[] point = x25519.publicKey(scalar);
        byte[] expected = x25519.multiply(scalar, point);
        var order8 = new BigInteger("b8495f16056286fdb1329ceb8d09da6ac49ff1fae35616aeb8413b7c7aebe0", 16);
        assertThat(doubled(order8)).isEqualTo(BigInteger.ONE);
        for (BigInteger low : List.of(
                BigInteger.ZERO, BigInteger.ONE, PRIME.subtract(BigInteger.ONE), order8, order8.modInverse(PRIME))) {
            for (BigInteger form : low.bitLength() < 2 ? List.of(low, low.add(PRIME)) : List.of(low)) {
                for (BigInteger sent : List.of(form, form.setBit(255))) {
                    assertThatThrownBy(() -> x25519.multiply(scalar, encode(sent)))
                            .hasMessage(X25519.BAD_POINT);
                    assertThat(x25519.multiply(scalar, point)).isEqualTo(expected);
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("implementations")
    void theTopBitIsMaskedAndLargeValuesAreReduced(X25519 x25519) throws RefusedException {
        for (int small = 2; small < 19; small++) {
            var u = BigInteger.valueOf(small);
            byte[] expected = X25519.bouncyCastle().multiply(scalar, encode(u));
            for (BigInteger sent :
                    List.of(u, u.setBit(255), u.add(PRIME), u.add(PRIME).setBit(255))) {
                assertThat(x25519.multiply(scalar, encode(sent))).isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("implementations")
    void theScalarIsClamped(X25519 x25519) {
        byte[] other = scalar.clone();
        other[0] ^= 0x07;
        other[31] ^= (byte) 0xc0;
        assertThat(x25519.publicKey(other)).isEqualTo(x25519.publicKey(scalar));
    }

    private static BigInteger doubled(BigInteger u) {
        BigInteger below = u.shiftLeft(2).multiply(u.pow(2).add(A.multiply(u)).add(BigInteger.ONE));
        return u.pow(2)
                .subtract(BigInteger.ONE)
                .pow(2)
                .multiply(below.modInverse(PRIME))
                .mod(PRIME);
    }
}
