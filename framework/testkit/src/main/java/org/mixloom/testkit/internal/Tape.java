package org.mixloom.testkit.internal;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A fuzzer's input, read as a row of choices. Past its end it gives zeros, so that every input means something. */
public final class Tape {
    private static final int LONG_CHUNK = 255;

    private final ByteBuffer in;

    /** Reads this input from its start. */
    public Tape(byte[] input) {
        in = ByteBuffer.wrap(input);
    }

    /** Whether any input is left. */
    public boolean hasMore() {
        return in.hasRemaining();
    }

    /** One byte, as a number below the bound. */
    public int below(int bound) {
        return in.hasRemaining() ? Byte.toUnsignedInt(in.get()) % bound : 0;
    }

    /** One byte, which is true if it is odd. */
    public boolean flag() {
        return below(2) == 1;
    }

    /** One byte, as one of the options. */
    public <T> T oneOf(List<T> options) {
        return options.get(below(options.size()));
    }

    /** Eight bytes. */
    public long number() {
        return ByteBuffer.wrap(bytes(Long.BYTES)).getLong();
    }

    /** Exactly that many bytes. */
    public byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        in.get(bytes, 0, Math.min(count, in.remaining()));
        return bytes;
    }

    /** All that is left, which suits text: a fuzzer can make it longer without mending a length. */
    public byte[] rest() {
        return bytes(in.remaining());
    }

    /** A length, in one byte or in 255 and two more, and then up to that many bytes. */
    public byte[] chunk() {
        int length = below(256);
        return bytes(Math.min(length == LONG_CHUNK ? twoBytes() : length, in.remaining()));
    }

    /** A chunk, cut or filled with zeros to this size. */
    public byte[] chunk(int size) {
        return Arrays.copyOf(chunk(), size);
    }

    /** A copy with a chunk XORed in, at an offset that two bytes give. An empty chunk takes no offset. */
    public byte[] patched(byte[] original) {
        byte[] copy = original.clone();
        byte[] patch = chunk();
        int offset = patch.length == 0 ? 0 : twoBytes();
        for (int i = 0; i < Math.min(patch.length, copy.length); i++) {
            copy[(offset + i) % copy.length] ^= patch[i];
        }
        return copy;
    }

    /** The bytes in pieces, as a network might cut them. A chunk gives their sizes, which repeat; 0 is all the rest. */
    public List<byte[]> pieces(byte[] whole) {
        byte[] sizes = chunk();
        var pieces = new ArrayList<byte[]>();
        int at = 0;
        while (at < whole.length) {
            int size = sizes.length == 0 ? 0 : Byte.toUnsignedInt(sizes[pieces.size() % sizes.length]);
            int end = size == 0 ? whole.length : Math.min(whole.length, at + size);
            pieces.add(Arrays.copyOfRange(whole, at, end));
            at = end;
        }
        return pieces;
    }

    private int twoBytes() {
        return below(256) << Byte.SIZE | below(256);
    }
}
