package org.mixloom.directory.internal.document;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Optional;
import org.mixloom.api.Bytes;

/** A record on disk that survives a crash at any moment. Only its owner can read the file. */
public final class StateFile<T extends Record> {
    private static final int FORMAT = 1;

    private record Stored(int format, Bytes sha256, JsonNode content) {}

    private final Path path;
    private final Class<T> type;
    private final String remedy;

    /** A file that only a backup can replace. */
    public StateFile(Path path, Class<T> type) {
        this(path, type, "restore it from a backup");
    }

    /** A file that the node can do without. The cost of that continues the words "it may be deleted, and then". */
    public static <T extends Record> StateFile<T> deletable(Path path, Class<T> type, String cost) {
        return new StateFile<>(path, type, "it may be deleted, and then " + cost);
    }

    private StateFile(Path path, Class<T> type, String remedy) {
        this.remedy = remedy;
        this.path = path.toAbsolutePath();
        this.type = type;
    }

    /** Empty only if there is no such file. A file that cannot be understood is an error, so that nobody replaces it. */
    public Optional<T> read() throws IOException {
        try {
            JsonNode file = Json.parse(Files.readAllBytes(path));
            int format = file.path("format").asInt();
            if (format > FORMAT) {
                throw new IOException(path + " was written by a newer Mixloom (format " + format
                        + "; this one reads format " + FORMAT + ")");
            }
            Stored stored = Json.read(file, Stored.class);
            if (format != FORMAT || !stored.sha256().equals(checksum(stored.content()))) {
                throw Refusal.malformed("its checksum or format is wrong");
            }
            return Optional.of(Json.read(stored.content(), type));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (Refusal e) {
            throw damaged(e);
        }
    }

    /** The error for content that was read, and then failed a check of its owner's. */
    public IOException damaged(Refusal why) {
        return new IOException(path + " is damaged (" + why.reason() + "); " + remedy, why);
    }

    public void write(T value) throws IOException {
        try {
            replace(value);
        } catch (FileSystemException e) {
            throw e;
        } catch (IOException e) {
            // A full disk's exception names no file.
            throw new IOException(path + " cannot be written: " + e.getMessage(), e);
        }
    }

    private void replace(T value) throws IOException {
        JsonNode content = Json.tree(value);
        var bytes = ByteBuffer.wrap(Json.write(new Stored(FORMAT, checksum(content), content)));
        Path folder = Objects.requireNonNull(path.getParent());
        Path temporary = folder.resolve(path.getFileName() + ".tmp");
        Files.createDirectories(folder);
        Files.deleteIfExists(temporary);
        if (posix(path)) {
            Files.createFile(
                    temporary, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        try (var out = FileChannel.open(temporary, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            while (bytes.hasRemaining()) {
                out.write(bytes);
            }
            out.force(true);
        }
        Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
        if (posix(path)) {
            try (var names = FileChannel.open(folder)) {
                names.force(true);
            }
        }
    }

    static boolean posix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private static Bytes checksum(JsonNode content) {
        return Bytes.of(Identity.sha256(Json.write(content)));
    }
}
