package org.mixloom.testkit.internal;

import java.util.Arrays;

/** Damages a genuine file as a fuzzer's input says. The input then stays short, however long the file is. */
public final class Damage {
    private static final int TO_THE_END = 255;

    private Damage() {}

    /** A chunk of {@link JsonEdits}, and then any number of splices: an offset, how much to cut, and a chunk to put in. */
    public static byte[] to(byte[] genuine, Tape tape) {
        byte[] bytes = JsonEdits.read(
                new Tape(Seed.of().chunk(tape.chunk()).raw(genuine).toArray()));
        while (tape.hasMore()) {
            int from = (tape.below(256) << Byte.SIZE | tape.below(256)) % (bytes.length + 1);
            int cut = tape.below(256);
            int to = cut == TO_THE_END ? bytes.length : Math.min(bytes.length, from + cut);
            bytes = Seed.of()
                    .raw(Arrays.copyOf(bytes, from))
                    .raw(tape.chunk())
                    .raw(Arrays.copyOfRange(bytes, to, bytes.length))
                    .toArray();
        }
        return bytes;
    }

    /** Adds two edits and a splice to a seed, which change nothing yet. */
    public static Seed none(Seed start) {
        return start.chunk(new byte[] {1, 0, 7, 0}).then(0, 40, 0, 0);
    }
}
