package org.mixloom.congestion.internal.recovery;

/**
 * The idea of RR-TCP: the threshold lies above a share of the recent reorderings. A needless resend raises that share,
 * and a time-out that a lower threshold would have spared lowers it.
 */
final class AdaptiveThreshold {
    private static final int SMALLEST = 3;
    private static final int LARGEST = 1023;
    private static final int SAMPLES = 1024;
    private static final double STEP = 0.01;

    private final int[] histogram = new int[LARGEST];
    private final int[] samples = new int[SAMPLES];
    private long seen;
    private double share = 0.9;

    int value() {
        double left = share * Math.min(seen, SAMPLES);
        int threshold = 0;
        while (left > 0 && threshold < LARGEST) {
            left -= histogram[threshold++];
        }
        return Math.max(SMALLEST, threshold);
    }

    void reordered(int length) {
        int slot = (int) (seen % SAMPLES);
        if (seen++ >= SAMPLES) {
            histogram[samples[slot]]--;
        }
        samples[slot] = Math.min(length, LARGEST - 1);
        histogram[samples[slot]]++;
    }

    void resentNeedlessly() {
        share = Math.min(1, share + STEP);
    }

    void waitedTooLong() {
        share = Math.max(0.05, share - 5 * STEP);
    }
}
