package org.mixloom.testkit.recoding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.mixloom.api.Bytes;
import org.mixloom.api.recoding.RefusedException;

/** Assertions and inputs that the checks of {@link RecodingContract} share. */
final class Checks {
    private static final int RUN = 16;
    private static final int PLACES = 24;

    private Checks() {}

    static void assertRefused(String what, ThrowingCallable action) {
        assertThat(catchThrowable(action)).as("the answer to %s", what).isInstanceOf(RefusedException.class);
    }

    static void assertNoCommonRun(List<byte[]> messages) {
        var owners = new HashMap<Bytes, Integer>();
        for (int index = 0; index < messages.size(); index++) {
            byte[] message = messages.get(index);
            for (int at = 0; at + RUN <= message.length; at++) {
                Integer owner = owners.putIfAbsent(Bytes.of(Arrays.copyOfRange(message, at, at + RUN)), index);
                if (owner != null && owner != index) {
                    throw new AssertionError("message " + index + " at byte " + at + " repeats message " + owner);
                }
            }
        }
    }

    /** Offsets spread over a message, from its first byte to its last. */
    static int[] places(int size) {
        return IntStream.rangeClosed(0, PLACES)
                .map(i -> i * (size - 1) / PLACES)
                .toArray();
    }

    static byte[] flipped(byte[] message, int offset) {
        byte[] copy = message.clone();
        copy[offset] ^= (byte) (1 << offset % Byte.SIZE);
        return copy;
    }

    /** All zeros, all ones, and random bytes. */
    static List<byte[]> junk(int size, SecureRandom random) {
        List<byte[]> junk = IntStream.range(0, 20).mapToObj(i -> new byte[size]).toList();
        Arrays.fill(junk.get(1), (byte) 0xff);
        junk.subList(2, junk.size()).forEach(random::nextBytes);
        return junk;
    }
}
