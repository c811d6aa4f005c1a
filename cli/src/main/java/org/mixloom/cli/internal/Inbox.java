package org.mixloom.cli.internal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.GlobalId;
import org.mixloom.core.internal.driver.Counters;

/** Joins {@link Part}s into files in one folder, under names of its own. One thread uses it. */
final class Inbox implements Closeable {
    private static final int MAX_UNFINISHED = 256;
    private static final int MAX_REMEMBERED = 65536;
    private static final int SMALLEST_FILE = 4096;
    private static final String UNFINISHED = ".unfinished-";
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss").withZone(ZoneOffset.UTC);

    private record Unfinished(Path file, int size, BitSet parts) {}

    private final Map<GlobalId, Unfinished> unfinished = new LinkedHashMap<>(16, 0.75f, true);
    private final Set<GlobalId> finished = new LinkedHashSet<>();
    private final Path folder;
    private final Consumer<Path> arrived;
    private final Counters counters;
    private long room;

    /** It writes no more than the quota in all. */
    Inbox(Path folder, long quota, Counters counters, Consumer<Path> arrived) throws IOException {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new IOException(folder + " is not a folder");
        }
        this.folder = Files.createDirectories(folder);
        this.room = quota;
        this.counters = counters;
        this.arrived = arrived;
    }

    /** Stores a part, and returns the outcome for its receipt. */
    byte add(Part part) throws IOException {
        if (finished.contains(part.id())) {
            return Part.COMPLETE;
        }
        Unfinished message = unfinished.containsKey(part.id()) ? unfinished.get(part.id()) : begin(part);
        if (message == null || message.size != part.size()) {
            counters.drop("inbox-refused");
            return Part.REFUSED;
        }
        try (FileChannel file = FileChannel.open(message.file, StandardOpenOption.WRITE)) {
            file.position((long) part.index() * Part.DATA_BYTES);
            while (part.data().hasRemaining()) {
                file.write(part.data());
            }
            message.parts.set(part.index());
            if (message.parts.cardinality() < Part.count(message.size)) {
                return Part.STORED;
            }
            file.force(false);
        }
        String unique = message.file.getFileName().toString().substring(UNFINISHED.length());
        Path whole = Files.move(message.file, folder.resolve(TIME.format(Instant.now()) + "-" + unique));
        unfinished.remove(part.id());
        finished.add(part.id());
        if (finished.size() > MAX_REMEMBERED) {
            finished.remove(finished.iterator().next());
        }
        arrived.accept(whole);
        return Part.COMPLETE;
    }

    private @Nullable Unfinished begin(Part part) throws IOException {
        long cost = cost(part.size());
        if (cost
                > room
                        + unfinished.values().stream()
                                .mapToLong(other -> cost(other.size))
                                .sum()) {
            return null;
        }
        // Abandoned messages must not keep the room for ever, so the one that has been quiet longest makes way.
        while (cost > room || unfinished.size() >= MAX_UNFINISHED) {
            discard(unfinished.keySet().iterator().next());
        }
        room -= cost;
        var message = new Unfinished(Files.createTempFile(folder, UNFINISHED, ""), part.size(), new BitSet());
        unfinished.put(part.id(), message);
        return message;
    }

    private void discard(GlobalId id) throws IOException {
        Unfinished message = Objects.requireNonNull(unfinished.remove(id));
        room += cost(message.size);
        counters.drop("message-unfinished");
        Files.deleteIfExists(message.file);
    }

    private static long cost(int size) {
        return Math.max(SMALLEST_FILE, size);
    }

    @Override
    public void close() throws IOException {
        for (GlobalId id : List.copyOf(unfinished.keySet())) {
            discard(id);
        }
    }
}
