package org.mixloom.node.internal.store;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.mixloom.api.GlobalId;
import org.mixloom.core.internal.directory.EntryStore;
import org.mixloom.directory.internal.document.Added;
import org.mixloom.directory.internal.document.LastingProblem;
import org.mixloom.directory.internal.document.StateFile;

/** Keeps a client's entry in its data folder. */
public final class FileEntryStore implements EntryStore {
    /** Version 0.1.0 needs {@code downSince}, which is now always empty. So is {@code failedFor} while the entry works. */
    private record StoredEntry(
            GlobalId mix,
            String downSince,
            @Added String failedFor,
            @Added List<GlobalId> sample) {
        StoredEntry {
            failedFor = failedFor.isEmpty() ? "" : Duration.parse(failedFor).toString();
        }

        static StoredEntry of(Entry entry) {
            return new StoredEntry(
                    entry.mix(),
                    "",
                    entry.failedFor().isZero() ? "" : entry.failedFor().toString(),
                    entry.sample().size() > 1 ? entry.sample() : List.of());
        }

        Entry toEntry() {
            return new Entry(
                    mix,
                    failedFor.isEmpty() ? Duration.ZERO : Duration.parse(failedFor),
                    sample.isEmpty() ? List.of(mix) : sample);
        }
    }

    private record Stored(List<StoredEntry> entries) {}

    private final StateFile<Stored> file;
    private final LastingProblem complaint = new LastingProblem("saving the chosen entry");
    private List<Entry> entries;

    /** Reads the file now, so that a damaged one stops the client before it chooses another entry. */
    public FileEntryStore(Path dataDir) throws IOException {
        file = StateFile.deletable(dataDir.resolve("entry.json"), Stored.class, "the client chooses a new entry");
        entries = file.read().map(Stored::entries).orElse(List.of()).stream()
                .map(StoredEntry::toEntry)
                .toList();
    }

    @Override
    public synchronized List<Entry> load() {
        return entries;
    }

    @Override
    public synchronized void save(List<Entry> chosen) {
        entries = List.copyOf(chosen);
        try {
            file.write(new Stored(entries.stream().map(StoredEntry::of).toList()));
            complaint.clear();
        } catch (IOException e) {
            complaint.raise(e.toString());
        }
    }
}
