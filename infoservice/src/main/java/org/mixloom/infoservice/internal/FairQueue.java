package org.mixloom.infoservice.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.transport.Source;

/** Requests that wait, bounded in bytes. Sources take turns, and at the bound the one that holds most loses its newest. */
final class FairQueue<T> {
    private record Entry<T>(T item, int bytes) {}

    private static final class Line<T> {
        final Deque<Entry<T>> entries = new ArrayDeque<>(1);
        long bytes;
    }

    private final long maxBytes;
    // In the order of their turns.
    private final Map<Source, Line<T>> lines = new LinkedHashMap<>();
    private long bytes;
    private int size;

    FairQueue(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Returns the items that had to make room, which may include this one. */
    synchronized List<T> add(Source source, T item, int weight) {
        Line<T> line = lines.computeIfAbsent(source, unused -> new Line<>());
        line.entries.add(new Entry<>(item, weight));
        line.bytes += weight;
        bytes += weight;
        size++;
        var refused = new ArrayList<T>(0);
        while (bytes > maxBytes) {
            var longest = Collections.max(lines.entrySet(), Comparator.comparingLong(each -> each.getValue().bytes));
            refused.add(removed(longest.getValue(), longest.getValue().entries.removeLast()));
            if (longest.getValue().entries.isEmpty()) {
                lines.remove(longest.getKey());
            }
        }
        return refused;
    }

    synchronized @Nullable T poll() {
        if (lines.isEmpty()) {
            return null;
        }
        Source source = lines.keySet().iterator().next();
        Line<T> line = Objects.requireNonNull(lines.remove(source));
        T item = removed(line, line.entries.remove());
        if (!line.entries.isEmpty()) {
            lines.put(source, line);
        }
        return item;
    }

    synchronized int size() {
        return size;
    }

    private T removed(Line<T> line, Entry<T> entry) {
        line.bytes -= entry.bytes();
        bytes -= entry.bytes();
        size--;
        return entry.item();
    }
}
