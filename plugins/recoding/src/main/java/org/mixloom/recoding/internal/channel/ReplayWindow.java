package org.mixloom.recoding.internal.channel;

import org.mixloom.api.recoding.RefusedException;

/** Which of the latest counters have been seen: a ring of bits that moves a word at a time, as in RFC 6479. */
final class ReplayWindow {
    /** A cell is accepted as long as it is less than this far behind the highest counter seen. */
    static final int WIDTH = 8192;

    private final long[] words = new long[WIDTH / Long.SIZE + 1];
    private long highest = -1;

    void check(long counter) throws RefusedException {
        if (counter > highest) {
            return;
        }
        if (highest - counter >= WIDTH) {
            throw new RefusedException("too-late");
        }
        if ((words[slot(counter / Long.SIZE)] & bit(counter)) != 0) {
            throw new RefusedException("replay");
        }
    }

    /** Records a counter that passed {@link #check}, once its cell has been authenticated. */
    void mark(long counter) {
        long word = counter / Long.SIZE;
        long fresh = Math.min(word - Math.floorDiv(highest, Long.SIZE), words.length);
        for (long back = 0; back < fresh; back++) {
            words[slot(word - back)] = 0;
        }
        words[slot(word)] |= bit(counter);
        highest = Math.max(highest, counter);
    }

    private int slot(long word) {
        return (int) (word % words.length);
    }

    private static long bit(long counter) {
        return 1L << (counter % Long.SIZE);
    }
}
