package org.mixloom.recoding.internal.channel;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.mixloom.api.recoding.RefusedException;

/**
 * Collects the cells of one set-up, in any order. Each is an index byte and a slice of the envelope, which is followed
 * by random padding. Neither index nor padding is ever forwarded.
 */
final class SetUpCells {
    static final int MAX_CELLS = 256;

    private final byte[] envelope;
    private final int count;
    private final BitSet seen = new BitSet();

    SetUpCells(int envelopeSize, int count) {
        this.envelope = new byte[envelopeSize];
        this.count = count;
    }

    static int needed(int envelopeSize, int cellSize) {
        return (envelopeSize + cellSize - 2) / (cellSize - 1);
    }

    static List<byte[]> split(byte[] envelope, int count, int cellSize, SecureRandom random) {
        var rest = ByteBuffer.wrap(envelope);
        var cells = new ArrayList<byte[]>(count);
        for (int index = 0; index < count; index++) {
            byte[] cell = new byte[cellSize];
            random.nextBytes(cell);
            cell[0] = (byte) index;
            rest.get(cell, 1, Math.min(rest.remaining(), cellSize - 1));
            cells.add(cell);
        }
        return cells;
    }

    /** Takes a cell, and returns the envelope if no other is missing. */
    Optional<byte[]> add(byte[] cell) throws RefusedException {
        int index = Byte.toUnsignedInt(cell[0]);
        if (index >= count || seen.get(index)) {
            throw new RefusedException(ChannelRecoder.EXTRA_SET_UP);
        }
        seen.set(index);
        int start = Math.min(index * (cell.length - 1), envelope.length);
        System.arraycopy(cell, 1, envelope, start, Math.min(envelope.length - start, cell.length - 1));
        return seen.cardinality() == count ? Optional.of(envelope) : Optional.empty();
    }
}
