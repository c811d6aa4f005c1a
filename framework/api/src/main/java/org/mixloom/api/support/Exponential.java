package org.mixloom.api.support;

import java.security.SecureRandom;

/** Exponential waiting times. */
public final class Exponential {
    /** No draw exceeds this many means: a random double has 53 bits, and 53 ln 2 is 36.7. */
    public static final long MAX_IN_MEANS = 37;

    private Exponential() {}

    /** Draws a time in nanoseconds. */
    public static long draw(SecureRandom random, double meanNanos) {
        double chance = random.nextDouble();
        double time = -meanNanos * Math.log(1 - chance);
        long rounded = (long) (time + 0.5);
        // This logarithm is several times as fast as log1p, but its last bit varies by machine and must not decide.
        return 0.5 - Math.abs(time - (double) rounded) > time * 1e-14
                ? rounded
                : Math.round(-meanNanos * StrictMath.log1p(-chance));
    }
}
