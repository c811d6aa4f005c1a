package org.mixloom.core.internal.socket;

import it.unimi.dsi.fastutil.ints.IntArrayFIFOQueue;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The packets to acknowledge. Each is named in several acknowledgements, since those get lost too, and then forgotten:
 * so their length follows the rate of arrivals, and not how deeply the mixes reorder.
 */
final class Arrivals {
    private static final int REPEATS = 3;
    private static final int FEWEST_REPEATED = 32;

    private final int limit;
    private final LongArrayList packets = new LongArrayList();
    // How many packets each of the latest acknowledgements named for the first time.
    private final IntArrayFIFOQueue batches = new IntArrayFIFOQueue(REPEATS + 1);
    private int inBatches;
    private int reported;
    private long highest;

    Arrivals(int limit) {
        this.limit = limit;
    }

    int unreported() {
        return packets.size() - reported;
    }

    /** A packet beyond the limit goes unnamed. Its segment is acknowledged all the same, once the gaps have filled. */
    void add(int number) {
        long packet = Acknowledgement.widen(number, highest);
        highest = Math.max(highest, packet);
        if (unreported() < limit) {
            packets.add(packet);
        }
    }

    /**
     * Writes as much as fits: repeats make way first, and then the newest, which wait for the next cell.
     *
     * @param most how many packets it may name for the first time
     * @return whether it wrote anything
     */
    boolean write(ByteBuffer out, long firstMissing, int most) {
        if (unreported() == 0 || out.remaining() < Acknowledgement.SMALLEST) {
            return false;
        }
        int repeated = reported;
        int fresh = Math.min(most, unreported());
        while (!new Acknowledgement(firstMissing, sorted(reported - repeated, reported + fresh)).write(out)) {
            if (repeated > 0) {
                repeated /= 2;
            } else {
                fresh /= 2;
            }
        }
        reported += fresh;
        inBatches += fresh;
        batches.enqueue(fresh);
        if (batches.size() > REPEATS) {
            inBatches -= batches.dequeueInt();
        }
        int forgotten = Math.max(0, reported - Math.max(FEWEST_REPEATED, inBatches));
        packets.removeElements(0, forgotten);
        reported -= forgotten;
        return true;
    }

    private LongArrayList sorted(int from, int to) {
        long[] numbers = Arrays.copyOfRange(packets.elements(), from, to);
        Arrays.sort(numbers);
        int distinct = 0;
        for (long number : numbers) {
            if (distinct == 0 || number != numbers[distinct - 1]) {
                numbers[distinct++] = number;
            }
        }
        return LongArrayList.wrap(numbers, distinct);
    }
}
