package org.mixloom.infoservice.internal;

import java.util.concurrent.ThreadLocalRandom;

/** Pauses between attempts. They double up to 2 s, and are jittered so that nodes do not return all at once. */
final class Backoff {
    private static final long FIRST_MILLIS = 50;
    private static final long MAX_MILLIS = 2000;

    private long ceiling = FIRST_MILLIS;

    long nextMillis() {
        long pause = ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1);
        ceiling = Math.min(MAX_MILLIS, ceiling * 2);
        return pause;
    }

    void reset() {
        ceiling = FIRST_MILLIS;
    }
}
