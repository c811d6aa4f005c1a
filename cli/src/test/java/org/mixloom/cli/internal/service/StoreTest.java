package org.mixloom.cli.internal.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mixloom.api.Bytes;
import org.mixloom.api.NoSettings;
import org.mixloom.api.service.Store;
import org.mixloom.api.service.Store.Outcome;
import org.mixloom.core.internal.host.Storage;
import org.mixloom.node.internal.store.DiskStorage;
import org.mixloom.testkit.service.ServiceHarness;

class StoreTest {
    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration MOMENT = Duration.ofMillis(1);

    private final SimulatedMix mix = new SimulatedMix();
    private final List<Outcome> outcomes = new ArrayList<>();

    @TempDir
    Path dir;

    @Test
    void theDiskTheSimulationAndTheTestkitGiveTheSameAnswers() throws IOException {
        var service = new Scripted(2000, context -> {});
        var harness = ServiceHarness.start(service, new NoSettings(), 1);
        List<String> expected = exercise(harness.store(), harness::advance);
        assertThat(expected).contains("FULL", "EXISTS", "DONE", "DONE none");
        for (Storage.Opener storage : List.of(Storage.inMemory(), disk(dir))) {
            var fresh = new SimulatedMix();
            try (var host = fresh.start(service, storage)) {
                assertThat(exercise(host.store(), fresh::runFor)).isEqualTo(expected);
            }
        }
    }

    @Test
    void whatWasConfirmedSurvivesACrashAndStillCountsAgainstTheQuota(@TempDir Path copy) throws IOException {
        var service = new Scripted(1500, context -> {});
        try (var host = mix.start(service, disk(dir))) {
            host.store().put(key(1), value(1000), DAY, outcomes::add);
            mix.runFor(MOMENT);
            Files.copy(file(dir), file(copy));
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file(dir))))
                .isEqualTo("rw-------");
        var found = new ArrayList<Bytes>();
        try (var host = mix.start(service, disk(copy))) {
            host.store().put(key(2), value(1000), DAY, outcomes::add);
            host.store().get(key(1), (outcome, value) -> value.ifPresent(found::add));
            mix.runFor(MOMENT);
        }
        assertThat(outcomes).containsExactly(Outcome.DONE, Outcome.FULL);
        assertThat(found).containsExactly(value(1000));
    }

    @Test
    void anIdleServiceLosesWhatHasExpiredAndTheFileKeepsNoTraceOfIt() throws IOException {
        try (var host = mix.start(new Scripted(1 << 20, context -> {}), disk(dir))) {
            host.store().put(key(1), value(101), DAY.multipliedBy(3), outcomes::add);
            host.store().put(key(2), value(102), MOMENT, outcomes::add);
            host.store().put(key(3), value(103), DAY.multipliedBy(3), outcomes::add);
            mix.runFor(MOMENT);
            assertThat(places(101, 104)).doesNotContain(-1);
            host.store().remove(key(3), outcomes::add);
            mix.runFor(MOMENT);
            assertThat(places(103, 104)).containsExactly(-1);
            mix.runFor(DAY.plusMinutes(2));
            assertThat(places(101, 104)).filteredOn(place -> place >= 0).containsExactlyElementsOf(places(101, 102));
        }
    }

    @Test
    void aMinuteLaterTheFileIsTheSameInWhateverOrderAndAtWhateverHourEntriesCame(@TempDir Path other)
            throws IOException {
        disk(dir).open("scripted").close();
        Files.copy(file(dir), file(other));
        var order = new ArrayList<>(IntStream.range(1000, 1040).boxed().toList());
        var files = new ArrayList<byte[]>();
        for (Path folder : List.of(dir, other)) {
            Collections.shuffle(order, new Random(files.size()));
            try (var host = mix.start(new Scripted(1 << 20, context -> {}), disk(folder))) {
                for (int number : order) {
                    host.store().put(key(number), value(number), DAY, outcomes::add);
                    mix.runFor(MOMENT);
                }
                mix.runFor(Duration.ofSeconds(61));
                assertThat(folder.resolve("service-scripted.db-journal")).isEmptyFile();
                files.add(Files.readAllBytes(file(folder)));
            }
            mix.runFor(Duration.ofMinutes(61));
        }

        assertThat(files.get(0)).hasSizeGreaterThan(40_000);
        assertThat(Arrays.mismatch(files.get(0), files.get(1))).isEqualTo(-1);
    }

    @Test
    void aFullDiskRefusesWritesServesReadsAndRecovers() throws IOException {
        var room = new AtomicBoolean(true);
        Storage.Opener small = SimulatedMix.inline(DiskStorage.in(dir), () -> {
            if (outcomes.size() == 1 && room.getAndSet(false)) {
                throw new Storage.FullException(new IOException());
            }
        });
        var found = new ArrayList<Optional<Bytes>>();
        try (var host = mix.start(new Scripted(2400, context -> {}), small)) {
            for (int number = 1; number <= 3; number++) {
                host.store().put(key(number), value(1000), DAY, outcomes::add);
                host.store().get(key(number), (outcome, value) -> found.add(value));
                mix.runFor(MOMENT);
            }
        }

        assertThat(outcomes).containsExactly(Outcome.DONE, Outcome.FULL, Outcome.DONE);
        assertThat(found).map(Optional::isPresent).containsExactly(true, false, true);
    }

    @Test
    void requestsBeyondTheQueueAreAnsweredAsBusy() throws IOException {
        try (var host = mix.start(new Scripted(1 << 30, context -> {}), Storage.inMemory())) {
            mix.runFor(MOMENT);
            for (int i = 0; i < 1030; i++) {
                host.store().put(key(i), value(1), DAY, outcomes::add);
            }
            mix.runFor(MOMENT);
            assertThat(outcomes).hasSize(1030).filteredOn(Outcome.BUSY::equals).hasSize(6);
            outcomes.clear();
            for (int i = 0; i < 9; i++) {
                host.store().put(key(0), value(Store.MAX_VALUE_BYTES), DAY, outcomes::add);
            }
            mix.runFor(MOMENT);
            assertThat(outcomes).hasSize(9).containsOnlyOnce(Outcome.BUSY);
        }
    }

    @Test
    void aFailedDiskConfirmsNothing() throws IOException {
        Storage storage = disk(dir).open("scripted");
        try (var host = mix.start(new Scripted(2000, context -> {}), name -> storage)) {
            mix.runFor(MOMENT);
            storage.close();
            host.store().put(key(1), value(1), DAY, outcomes::add);
            host.store().get(key(1), (outcome, value) -> outcomes.add(outcome));
            mix.runFor(MOMENT);
        }
        assertThat(outcomes).containsExactly(Outcome.FAILED, Outcome.FAILED);
        assertThat(mix.mix.counters().counts()).containsEntry("scripted.store-failed", 2L);
    }

    @Test
    void theFileStaysSmallUnderChurn() throws IOException {
        var random = new Random(1);
        try (var host = mix.start(new Scripted(1 << 20, context -> {}), disk(dir))) {
            for (int i = 0; i < 1000; i++) {
                host.store().put(key(random.nextInt(240)), value(4000), DAY, outcomes::add);
                if (i % 10 == 0) {
                    mix.runFor(MOMENT);
                }
            }
        }
        assertThat(outcomes).containsOnly(Outcome.DONE);
        assertThat(Files.size(file(dir))).isLessThan(3 << 20);
    }

    @Test
    void aNewerOrDamagedFileIsNamedAndLeftAlone() throws IOException, SQLException {
        try (var newer = DriverManager.getConnection("jdbc:sqlite:" + file(dir));
                var sql = newer.createStatement()) {
            sql.execute("PRAGMA user_version = 2");
        }
        byte[] before = Files.readAllBytes(file(dir));
        assertThatIOException()
                .isThrownBy(() -> disk(dir).open("scripted"))
                .withMessageContainingAll("service-scripted.db", "newer Mixloom");
        assertThat(file(dir)).hasBinaryContent(before);

        Files.write(file(dir), value(20_000).toArray());
        assertThatIOException()
                .isThrownBy(() -> disk(dir).open("scripted"))
                .withMessageContainingAll("service-scripted.db", "backup");
        assertThat(file(dir)).hasBinaryContent(value(20_000).toArray());
    }

    @Test
    void aDamagedRowFailsOnlyItsOwnReadAndExpiresWithTheOthers() throws IOException, SQLException {
        try (Storage storage = disk(dir).open("scripted")) {
            for (int number = 1; number <= 3; number++) {
                storage.add(key(number), new Storage.Entry(value(100), number));
            }
            storage.commit();
        }
        try (Connection damage = DriverManager.getConnection("jdbc:sqlite:" + file(dir));
                Statement sql = damage.createStatement()) {
            sql.execute("UPDATE entries SET value = NULL WHERE last_day = 1");
        }
        try (Storage storage = disk(dir).open("scripted")) {
            assertThatIOException().isThrownBy(() -> storage.get(key(1))).withMessageContaining("damaged");
            storage.sweep(3);
            assertThat(storage.get(key(1))).isEmpty();
            assertThat(storage.get(key(2))).isEmpty();
            assertThat(storage.used())
                    .isEqualTo(storage.get(key(3)).orElseThrow().size(key(3)));
        }
    }

    private static List<String> exercise(Store store, Consumer<Duration> pass) {
        var random = new Random(1);
        var answers = new ArrayList<String>();
        Consumer<Outcome> note = outcome -> answers.add(outcome.name());
        for (int i = 0; i < 200; i++) {
            Bytes key = key(random.nextInt(12));
            Bytes value = value(random.nextInt(400));
            Duration lifetime = Duration.ofHours(1 + random.nextInt(30));
            switch (random.nextInt(6)) {
                case 0, 1 -> store.put(key, value, lifetime, note);
                case 2 -> store.putIfAbsent(key, value, lifetime, note);
                case 3 -> store.remove(key, note);
                default ->
                    store.get(
                            key,
                            (outcome, found) -> answers.add(
                                    outcome + " " + found.map(Bytes::toHex).orElse("none")));
            }
            if (i % 4 == 3) {
                pass.accept(Duration.ofHours(1));
            }
        }
        return answers;
    }

    /** Where in the file the values of these lengths lie, or -1. */
    private List<Integer> places(int from, int until) throws IOException {
        String bytes = Files.readString(file(dir), StandardCharsets.ISO_8859_1);
        return IntStream.range(from, until)
                .mapToObj(length -> bytes.indexOf(new String(value(length).toArray(), StandardCharsets.ISO_8859_1)))
                .toList();
    }

    private static Storage.Opener disk(Path folder) {
        return SimulatedMix.inline(DiskStorage.in(folder));
    }

    private static Path file(Path folder) {
        return folder.resolve("service-scripted.db");
    }

    private static Bytes key(int number) {
        return Bytes.of(new byte[] {(byte) (number >> 8), (byte) number});
    }

    private static Bytes value(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return Bytes.of(bytes);
    }
}
