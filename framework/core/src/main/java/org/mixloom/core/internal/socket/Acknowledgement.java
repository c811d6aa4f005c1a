package org.mixloom.core.internal.socket;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.nio.ByteBuffer;
import org.mixloom.api.recoding.RefusedException;

/**
 * What a receiver reports.
 *
 * @param firstMissing all segments below this have arrived
 * @param packets some that arrived lately, in rising order
 */
record Acknowledgement(long firstMissing, LongList packets) {
    /** The frame's header, the highest packet's number (4 bytes) and one range. */
    static final int SMALLEST = FrameType.HEADER + 4 + 3;

    private static final int MAX_RANGES = 48;
    private static final int MAX_RUN = 0xff;
    private static final int MAX_DISTANCE = 0xffff;

    /** The number whose low 32 bits are these, and which is nearest to a known one. */
    static long widen(int low, long near) {
        return near + (low - (int) near);
    }

    static RefusedException ofNothingSent() {
        return new RefusedException("bad-acknowledgement");
    }

    /** Reads one, and refuses it if it names what was never sent. */
    static Acknowledgement read(int number, ByteBuffer body, long nextSegment, long nextPacket)
            throws RefusedException {
        long firstMissing = widen(number, nextSegment);
        long highest = widen(body.getInt(), nextPacket);
        if (firstMissing > nextSegment || highest >= nextPacket || body.remaining() > 3 * MAX_RANGES) {
            throw ofNothingSent();
        }
        var packets = new LongArrayList();
        long previous = -1;
        while (body.hasRemaining()) {
            long first = highest - Short.toUnsignedInt(body.getShort());
            long last = first + Byte.toUnsignedInt(body.get()) - 1;
            if (first <= previous || last < first || last > highest) {
                throw ofNothingSent();
            }
            for (long packet = first; packet <= last; packet++) {
                packets.add(packet);
            }
            previous = last;
        }
        return new Acknowledgement(firstMissing, packets);
    }

    /** Writes the frame, or returns false and writes nothing if it would be too long. */
    boolean write(ByteBuffer out) {
        long highest = packets.getLong(packets.size() - 1);
        int ranges = 0;
        for (int from = 0; from < packets.size(); from = endOfRun(from)) {
            ranges++;
        }
        int length = 4 + 3 * ranges;
        if (ranges > MAX_RANGES
                || FrameType.HEADER + length > out.remaining()
                || highest - packets.getLong(0) > MAX_DISTANCE) {
            return false;
        }
        FrameType.ACKNOWLEDGEMENT.writeHeader(out, (int) firstMissing, length);
        out.putInt((int) highest);
        for (int from = 0; from < packets.size(); ) {
            int end = endOfRun(from);
            out.putShort((short) (highest - packets.getLong(from))).put((byte) (end - from));
            from = end;
        }
        return true;
    }

    private int endOfRun(int from) {
        int end = from + 1;
        while (end < packets.size() && end - from < MAX_RUN && packets.getLong(end) == packets.getLong(end - 1) + 1) {
            end++;
        }
        return end;
    }
}
