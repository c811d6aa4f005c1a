package org.mixloom.cli.internal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;

/** What nodes do with whole folders. */
final class Folders {
    private Folders() {}

    /** Keeps a second node out of a data folder. The operating system frees the lock however the process ends. */
    static Closeable lock(Path dataDir) throws IOException {
        Files.createDirectories(dataDir);
        var file = FileChannel.open(dataDir.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        boolean locked;
        try {
            locked = file.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisJvm) {
            locked = false;
        }
        if (!locked) {
            file.close();
            throw new IOException(dataDir + " is in use by another node; stop that one, or set another data-dir");
        }
        return file;
    }

    /** A folder that only this user can enter, and that goes with the parts. */
    static Path temporary(Parts parts) throws IOException {
        Path folder = Files.createTempDirectory("mixloom-");
        parts.add(() -> delete(folder));
        return folder;
    }

    static void delete(Path folder) throws IOException {
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            try (var all = Files.walk(folder)) {
                for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
