package org.mixloom.cli.internal.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.mixloom.api.Bytes;
import org.mixloom.core.internal.host.Storage;
import org.mixloom.node.internal.store.DiskStorage;
import org.mixloom.testkit.internal.Seed;
import org.mixloom.testkit.internal.Tape;

/** A service's SQLite file, damaged where its pages have their headers and their rows. */
public final class StoreFileFuzz {
    private static final int PAGE_BYTES = 16 << 10;
    private static final int ENTRIES = 3;

    private static Path data;
    private static Path file;
    private static byte[] genuine;

    private StoreFileFuzz() {}

    public static void fuzzerInitialize(String[] arguments) throws IOException {
        data = Files.createTempDirectory(Path.of(arguments[0]).getParent(), "store");
        file = data.resolve("service-fuzzed.db");
        try (Storage storage = DiskStorage.in(data).open("fuzzed")) {
            for (int number = 0; number < ENTRIES; number++) {
                storage.add(key(number), new Storage.Entry(key(number), number));
            }
            storage.commit();
        }
        genuine = Files.readAllBytes(file);
        for (int page = 0; page < genuine.length / PAGE_BYTES; page++) {
            Seed.of(page, 0, 4, 0).then(page, 1, 20, 0).save(arguments);
        }
    }

    /** Whatever fails, fails with the exception that a mix counts, and a file that does not open is named. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        var tape = new Tape(input);
        byte[] damaged = genuine.clone();
        while (tape.hasMore()) {
            int page = tape.below(damaged.length / PAGE_BYTES) * PAGE_BYTES;
            damaged[page + (tape.flag() ? PAGE_BYTES - 1 - tape.below(256) : tape.below(256))] ^=
                    (byte) tape.below(256);
        }
        Files.write(file, damaged);
        Storage storage;
        try {
            storage = DiskStorage.in(data).open("fuzzed");
        } catch (IOException refused) {
            assertThat(refused).hasMessageContaining(file.toString());
            assertThat(damaged).isNotEqualTo(genuine);
            return;
        }
        try (storage) {
            use(storage);
        } catch (IOException counted) {
            assertThat(damaged).isNotEqualTo(genuine);
        }
    }

    private static void use(Storage storage) throws IOException {
        for (int number = 0; number < ENTRIES; number++) {
            storage.get(key(number));
        }
        storage.sweep(1);
        storage.add(key(ENTRIES), new Storage.Entry(Bytes.EMPTY, 0));
        storage.commit();
        storage.get(key(ENTRIES));
    }

    private static Bytes key(int number) {
        return Bytes.of(new byte[] {(byte) number});
    }
}
