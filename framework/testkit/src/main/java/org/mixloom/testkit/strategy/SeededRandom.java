package org.mixloom.testkit.strategy;

import java.security.SecureRandom;
import java.util.SplittableRandom;

/** Fast, repeatable and not secure. */
final class SeededRandom extends SecureRandom {
    private final transient SplittableRandom source;

    SeededRandom(long seed) {
        source = new SplittableRandom(seed);
    }

    @Override
    public void nextBytes(byte[] bytes) {
        source.nextBytes(bytes);
    }

    @Override
    public int nextInt() {
        return source.nextInt();
    }

    @Override
    public int nextInt(int bound) {
        return source.nextInt(bound);
    }

    @Override
    public long nextLong() {
        return source.nextLong();
    }

    @Override
    public double nextDouble() {
        return source.nextDouble();
    }
}
