package org.mixloom.node.internal.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.mixloom.api.Bytes;
import org.mixloom.api.service.Store;
import org.mixloom.core.internal.host.CloseStack;
import org.mixloom.core.internal.host.Storage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;

/**
 * A service's entries in one SQLite file, with a thread of its own that waits for the disk.
 *
 * <p>The file must not show when an entry came. So rows are numbered by a hash of their key, removed ones are
 * overwritten, and there is neither a write-ahead log nor an index of expiries, whose pages would keep the order.
 */
public final class DiskStorage implements Storage {
    private static final Logger LOG = LoggerFactory.getLogger(DiskStorage.class);
    private static final int FORMAT = 1;
    private static final int SALT_BYTES = 16;
    private static final int ROWS_IN_A_SWEEP = 4096;
    private static final long MINUTES_IN_A_DAY = Duration.ofDays(1).toMinutes();
    private static final List<String> SETTINGS = List.of(
            "page_size = 16384",
            "journal_mode = TRUNCATE",
            "synchronous = FULL",
            "secure_delete = ON",
            "locking_mode = EXCLUSIVE",
            "journal_size_limit = 0",
            "trusted_schema = OFF");

    private final Connection file;
    private final MessageDigest hash;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(task -> {
        var own = new Thread(task, "mixloom-store");
        own.setDaemon(true);
        return own;
    });
    private final byte[] salt;
    private long used;
    private long committed;
    private boolean changing;
    private long sweptUpTo = Long.MIN_VALUE;

    /** An earlier run may have been killed before it had tidied up. */
    private boolean untidy = true;

    private long minutesUntidy;

    private DiskStorage(Connection file) throws SQLException, NoSuchAlgorithmException {
        this.file = file;
        hash = MessageDigest.getInstance("SHA-256");
        try (Statement query = file.createStatement();
                ResultSet row = query.executeQuery("SELECT salt, used FROM store")) {
            row.next();
            salt = blob(row, 1);
            used = row.getLong(2);
            committed = used;
        }
    }

    /** Keeps each service's file in this data folder. */
    public static Storage.Opener in(Path dataDir) {
        return service -> open(dataDir.toAbsolutePath(), "service-" + service + ".db");
    }

    private static Storage open(Path folder, String name) throws IOException {
        if (!SqliteLibrary.isAvailable()) {
            throw new IOException(name + " cannot be opened, since SQLite's native code does not load on this machine."
                    + " It needs a supported processor, and a temporary folder from which code may run.");
        }
        Path path = folder.resolve(name);
        if (Files.notExists(path)) {
            PrivateFiles.create(path);
            PrivateFiles.sync(folder);
        }
        return CloseStack.allOrNothing(parts -> {
            try {
                Connection file = parts.add(JDBC.createConnection(JDBC.PREFIX + path.toUri(), new Properties()));
                prepare(file, path);
                return new DiskStorage(file);
            } catch (SQLException | NoSuchAlgorithmException e) {
                throw new IOException(
                        path + " cannot be opened (" + e.getMessage() + "). If it is damaged, restore it from a backup,"
                                + " or delete it and lose what the service kept.",
                        e);
            }
        });
    }

    private static void prepare(Connection file, Path path) throws SQLException, IOException {
        try (Statement sql = file.createStatement()) {
            int format;
            try (ResultSet row = sql.executeQuery("PRAGMA user_version")) {
                format = row.getInt(1);
            }
            if (format > FORMAT) {
                throw new IOException(path + " was written by a newer Mixloom (format " + format
                        + "; this one reads format " + FORMAT + ")");
            }
            for (String setting : SETTINGS) {
                sql.execute("PRAGMA " + setting);
            }
            if (format == 0) {
                sql.executeUpdate("""
                        BEGIN;
                        CREATE TABLE entries (id INTEGER PRIMARY KEY, last_day INTEGER, key BLOB, value BLOB);
                        CREATE TABLE store (salt BLOB, used INTEGER);
                        INSERT INTO store VALUES (randomblob(%d), 0);
                        PRAGMA user_version = %d;
                        COMMIT;""".formatted(SALT_BYTES, FORMAT));
            }
        }
    }

    @Override
    public Optional<Entry> get(Bytes key) throws IOException {
        try (ResultSet row = statement(
                        "SELECT value, last_day FROM entries WHERE id = ? AND key = ?", id(key), key.toArray())
                .executeQuery()) {
            return row.next() ? Optional.of(new Entry(Bytes.of(blob(row, 1)), row.getLong(2))) : Optional.empty();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Two keys with one hash fail here. Nobody knows the salt, so that is left to chance: one in 2^64 a pair. */
    @Override
    public void add(Bytes key, Entry entry) throws IOException {
        change(
                "INSERT INTO entries VALUES (?, ?, ?, ?)",
                id(key),
                entry.lastDay(),
                key.toArray(),
                entry.value().toArray());
        used += entry.size(key);
    }

    @Override
    public void remove(Bytes key) throws IOException {
        Optional<Entry> old = get(key);
        if (old.isPresent()) {
            change("DELETE FROM entries WHERE id = ?", id(key));
            used -= old.get().size(key);
        }
    }

    @Override
    public long used() {
        return used;
    }

    @Override
    public boolean sweep(long today) throws IOException {
        var expired = new LinkedHashMap<Long, Long>();
        int rows = 0;
        boolean damaged = false;
        try (ResultSet row = statement(
                        "SELECT id, last_day, length(key) + length(value) FROM entries"
                                + " WHERE id >= ? ORDER BY id LIMIT ?",
                        sweptUpTo,
                        ROWS_IN_A_SWEEP)
                .executeQuery()) {
            for (; row.next(); rows++) {
                sweptUpTo = row.getLong(1);
                if (row.getLong(2) < today) {
                    expired.put(sweptUpTo, Store.ENTRY_BYTES + row.getLong(3));
                    damaged |= row.wasNull();
                }
            }
        } catch (SQLException e) {
            throw failure(e);
        }
        // By their numbers, so that a damaged row cannot keep the others from expiring.
        for (Map.Entry<Long, Long> row : expired.entrySet()) {
            change("DELETE FROM entries WHERE id = ?", row.getKey());
            used -= row.getValue();
        }
        if (damaged) {
            recount();
        }
        if (rows < ROWS_IN_A_SWEEP) {
            sweptUpTo = Long.MIN_VALUE;
        }
        return rows == ROWS_IN_A_SWEEP;
    }

    /** A damaged row does not say what it took. */
    private void recount() throws IOException {
        try (ResultSet row = statement("SELECT count(*), sum(length(key) + length(value)) FROM entries")
                .executeQuery()) {
            used = row.getLong(1) * Store.ENTRY_BYTES + row.getLong(2);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void commit() throws IOException {
        if (changing) {
            change("UPDATE store SET used = ?", used);
            change("COMMIT");
            changing = false;
            committed = used;
            untidy = true;
        }
    }

    @Override
    public void rollBack() {
        changing = false;
        used = committed;
        sweptUpTo = Long.MIN_VALUE;
        // The driver gives up a statement that has failed.
        closeStatements();
        // SQLite has often rolled back by itself, and then refuses.
        attempt(() -> execute("ROLLBACK"));
    }

    /** Rewrites the file in the order of the hashes. That takes long for a large one, so it waits a minute for each MiB. */
    @Override
    public void tidy() {
        if (untidy && ++minutesUntidy >= Math.min(MINUTES_IN_A_DAY, used >> 20)) {
            minutesUntidy = 0;
            closeStatements();
            try {
                execute("VACUUM");
                untidy = false;
            } catch (SQLException e) {
                LOG.warn(
                        "a service's store cannot be rewritten, so it shows in which order entries came: {}",
                        e.getMessage());
            }
        }
    }

    private void closeStatements() {
        prepared.values().forEach(statement -> attempt(statement::close));
        prepared.clear();
    }

    @Override
    public void execute(Runnable task) {
        thread.execute(task);
    }

    @Override
    public void close() {
        if (!thread.isShutdown()) {
            var closed = CompletableFuture.runAsync(() -> attempt(file::close), thread);
            thread.shutdown();
            closed.join();
        }
    }

    private static byte[] blob(ResultSet row, int column) throws SQLException {
        byte[] bytes = row.getBytes(column);
        if (bytes == null) {
            throw new SQLException("a row is damaged");
        }
        return bytes;
    }

    private long id(Bytes key) {
        hash.update(salt);
        return ByteBuffer.wrap(hash.digest(key.toArray())).getLong();
    }

    private void change(String sql, Object... values) throws IOException {
        try {
            if (!changing) {
                statement("BEGIN").execute();
                changing = true;
            }
            statement(sql, values).execute();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private PreparedStatement statement(String sql, Object... values) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = file.prepareStatement(sql);
            prepared.put(sql, statement);
        }
        for (int index = 0; index < values.length; index++) {
            statement.setObject(index + 1, values[index]);
        }
        return statement;
    }

    private void execute(String sql) throws SQLException {
        try (Statement once = file.createStatement()) {
            once.execute(sql);
        }
    }

    private interface Work {
        void run() throws SQLException;
    }

    private static void attempt(Work work) {
        try {
            work.run();
        } catch (SQLException e) {
            LOG.debug("SQLite refused: {}", e.getMessage());
        }
    }

    private static IOException failure(SQLException e) {
        return e.getErrorCode() == SQLiteErrorCode.SQLITE_FULL.code ? new FullException(e) : new IOException(e);
    }
}
