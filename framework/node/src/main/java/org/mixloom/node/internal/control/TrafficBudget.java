package org.mixloom.node.internal.control;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.mixloom.api.ByteSize;
import org.mixloom.directory.internal.document.LastingProblem;
import org.mixloom.directory.internal.document.StateFile;

/** What a mix's links have carried in this calendar month, by UTC. It is kept on disk, so a restart forgets none of it. */
public final class TrafficBudget implements AutoCloseable {
    private static final Duration SAVE_INTERVAL = Duration.ofMinutes(1);

    /** A crash forgets at most this share of the budget. */
    private static final int UNSAVED_PARTS = 100;

    private record Stored(int year, int month, long bytes) {
        Stored {
            if (year < 0 || year > 9999 || month < 1 || month > 12 || bytes < 0) {
                throw new IllegalArgumentException("not a month's traffic");
            }
        }
    }

    private final StateFile<Stored> file;
    private final LongSupplier carried;
    private final Supplier<Instant> clock;
    private final LastingProblem saving = new LastingProblem("saving the month's traffic");
    private YearMonth month;
    private long used;
    private long counted;
    private long saved;
    private Instant savedAt;

    /** The supplier gives the bytes that this run has carried. */
    public TrafficBudget(Path dataDir, LongSupplier carried, Supplier<Instant> clock) throws IOException {
        this.file = new StateFile<>(dataDir.resolve("traffic.json"), Stored.class);
        this.carried = carried;
        this.clock = clock;
        savedAt = clock.get();
        Optional<Stored> stored = file.read();
        month = stored.map(then -> YearMonth.of(then.year(), then.month())).orElse(thisMonth());
        used = stored.map(Stored::bytes).orElse(0L);
        saved = used;
    }

    /** Counts what has passed since the last call, and says whether the budget is spent. */
    public synchronized boolean isSpent(Optional<ByteSize> budget) {
        count();
        long most = budget.map(ByteSize::bytes).orElse(Long.MAX_VALUE);
        if (used - saved >= most / UNSAVED_PARTS || !clock.get().isBefore(savedAt.plus(SAVE_INTERVAL))) {
            save();
        }
        return used >= most;
    }

    public synchronized long used() {
        return used;
    }

    public synchronized YearMonth nextMonth() {
        return month.plusMonths(1);
    }

    @Override
    public synchronized void close() {
        count();
        save();
    }

    /** A clock that is set back opens no new month. */
    private void count() {
        if (thisMonth().isAfter(month)) {
            month = thisMonth();
            used = 0;
            saved = 0;
        }
        long total = carried.getAsLong();
        used += total - counted;
        counted = total;
    }

    private YearMonth thisMonth() {
        return YearMonth.from(clock.get().atOffset(ZoneOffset.UTC));
    }

    private void save() {
        savedAt = clock.get();
        try {
            if (used != saved) {
                file.write(new Stored(month.getYear(), month.getMonthValue(), used));
            }
            saved = used;
            saving.clear();
        } catch (IOException e) {
            saving.raise(e.toString());
        }
    }
}
