package org.mixloom.loadgen.internal.meter;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Lengths of time: their exact mean, and their quantiles to three digits. */
public final class Times {
    private static final int MOST_FRESH = 8192;

    private final Histogram histogram = new Histogram(3);
    // Values wait here, so that many of them share each of the histogram's cache misses.
    private long[] fresh = new long[64];
    private int freshCount;
    private double sum;

    public void add(long nanos) {
        // Two hosts' calendars may disagree by more than a latency.
        fresh[freshCount++] = Math.max(0, nanos);
        sum += (double) Math.max(0, nanos);
        if (freshCount == MOST_FRESH) {
            recorded();
        } else if (freshCount == fresh.length) {
            fresh = Arrays.copyOf(fresh, 2 * freshCount);
        }
    }

    public void add(Times other) {
        recorded().add(other.recorded());
        sum += other.sum;
    }

    public long count() {
        return recorded().getTotalCount();
    }

    public double meanSeconds() {
        return sum / (double) count() / 1e9;
    }

    public double quantileSeconds(double quantile) {
        return (double) recorded().getValueAtPercentile(100 * quantile) / 1e9;
    }

    /** In nanoseconds. */
    public Histogram histogram() {
        return recorded().copy();
    }

    /** Bytes from which {@link #decode} makes exactly the same times. */
    public byte[] encode() {
        var bytes = ByteBuffer.allocate(Double.BYTES + recorded().getNeededByteBufferCapacity())
                .putDouble(sum);
        recorded().encodeIntoByteBuffer(bytes);
        return Arrays.copyOf(bytes.array(), bytes.position());
    }

    /** Throws an {@link IllegalArgumentException} if the bytes are damaged. */
    public static Times decode(byte[] encoded) {
        var times = new Times();
        var bytes = ByteBuffer.wrap(encoded);
        try {
            times.sum = bytes.getDouble();
            times.histogram.add(Histogram.decodeFromByteBuffer(bytes, 0));
        } catch (RuntimeException e) {
            // The library trusts its input, and throws whatever that leads to.
            throw new IllegalArgumentException("not a histogram", e);
        }
        return times;
    }

    /** Adds the usual figures, if there is anything to describe. */
    public void describe(String name, Map<String, Double> figures) {
        if (count() > 0) {
            figures.put(name + "_mean_s", meanSeconds());
            figures.put(name + "_p50_s", quantileSeconds(0.5));
            figures.put(name + "_p95_s", quantileSeconds(0.95));
            figures.put(name + "_p99_s", quantileSeconds(0.99));
            figures.put(name + "_max_s", quantileSeconds(1));
        }
    }

    private synchronized Histogram recorded() {
        while (freshCount > 0) {
            histogram.recordValue(fresh[--freshCount]);
        }
        return histogram;
    }
}
