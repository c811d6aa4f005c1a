package org.mixloom.core.internal.driver;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** Waits between retries: doubling from 50 ms to 2 s, and jittered so that nodes do not retry in step. */
public final class Backoff {
    private static final long FIRST = Duration.ofMillis(50).toNanos();
    private static final long LONGEST = Duration.ofSeconds(2).toNanos();

    private long ceiling = FIRST;

    public long nextNanos(RandomGenerator random) {
        long wait = random.nextLong(ceiling / 2, ceiling);
        ceiling = Math.min(LONGEST, 2 * ceiling);
        return wait;
    }

    public void reset() {
        ceiling = FIRST;
    }
}
