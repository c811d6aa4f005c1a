package org.mixloom.api;

/**
 * What a sender tells one hop's output strategy, and no other hop.
 *
 * @param delayNanos how long the hop should hold the message; unchecked input at the mix, so it may be negative
 * @param first eight bytes for the strategy's own use
 * @param second eight more
 */
public record HopHeader(long delayNanos, long first, long second) {
    /** What a hop sees when the sender or the scheme says nothing. */
    public static final HopHeader NONE = new HopHeader(0, 0, 0);
}
