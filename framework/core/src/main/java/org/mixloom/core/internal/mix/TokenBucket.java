package org.mixloom.core.internal.mix;

/** Allows a rate, after a burst of ten seconds' worth. */
final class TokenBucket {
    private final double perNano;
    private final double burst;
    private double tokens;
    private long updated;

    TokenBucket(double perSecond, long now) {
        perNano = perSecond / 1e9;
        burst = Math.max(1, 10 * perSecond);
        tokens = burst;
        updated = now;
    }

    boolean take(long now) {
        refill(now);
        if (tokens < 1) {
            return false;
        }
        tokens--;
        return true;
    }

    boolean isFull(long now) {
        refill(now);
        return tokens >= burst;
    }

    private void refill(long now) {
        tokens = Math.min(burst, tokens + (now - updated) * perNano);
        updated = now;
    }
}
