package org.mixloom.testkit.internal;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Writes an input for a fuzzer to start from, in the form that {@link Tape} reads. */
public final class Seed {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private Seed() {}

    /** A seed that starts with these choices. */
    public static Seed of(int... choices) {
        return new Seed().then(choices);
    }

    /** Adds choices of one byte each. */
    public Seed then(int... choices) {
        Arrays.stream(choices).forEach(out::write);
        return this;
    }

    /** Adds eight bytes. */
    public Seed number(long value) {
        return raw(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    }

    /** Adds bytes behind their length. */
    public Seed chunk(byte[] bytes) {
        if (bytes.length < 255) {
            then(bytes.length);
        } else {
            then(255, bytes.length >> Byte.SIZE, bytes.length);
        }
        out.writeBytes(bytes);
        return this;
    }

    /** Adds text behind its length. */
    public Seed chunk(String text) {
        return chunk(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Adds text as it is. */
    public Seed raw(String text) {
        return raw(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Adds bytes as they are. */
    public Seed raw(byte[] bytes) {
        out.writeBytes(bytes);
        return this;
    }

    /** What has been added. */
    public byte[] toArray() {
        return out.toByteArray();
    }

    /** Writes the seed into the corpus, whose folder is a target's first argument. */
    public void save(String[] targetArguments) throws IOException {
        byte[] bytes = out.toByteArray();
        Files.write(Path.of(targetArguments[0], "seed-" + Integer.toHexString(Arrays.hashCode(bytes))), bytes);
    }
}
