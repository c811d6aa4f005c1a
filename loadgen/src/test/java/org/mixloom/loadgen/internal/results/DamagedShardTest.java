package org.mixloom.loadgen.internal.results;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mixloom.core.internal.settings.SettingsException;
import org.mixloom.loadgen.internal.folder.RunFolder;

/** A damaged file of a shard is named in the shard's own folder. */
class DamagedShardTest {
    @TempDir
    Path dir;

    private Path shard;

    @BeforeEach
    void write() throws IOException {
        shard = Files.createDirectories(dir.resolve("shard/runs")).getParent();
        Files.writeString(shard.resolve("experiment.conf"), RunFolder.HEADING);
        Files.writeString(shard.resolve("run.json"), """
                {"format":1,"seed":1,"mode":"simulated","hardware":"","plugins":{},"notes":[]}""");
        Files.writeString(shard.resolve("plan.json"), """
                {"format":1,"release":"","name":"","shard":{"of":1,"number":1},"inputs":"","finished":1,"warnings":[],
                "columns":{},"ratios":{},"rowFiles":[],
                "points":[{"number":1,"labels":{},"settings":{},"repeats":1,"seconds":1}]}""");
        Files.writeString(shard.resolve("runs/1-1.json"), """
                {"format":1,"figures":{"sent":1},"columns":{},"series":[],"latencies":{},"dwells":[],"notes":[]}""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plan.json     | "number":1,  | "number":2,
            plan.json     | "repeats":1  | "repeats":2147483647
            plan.json     | "number":1}  | "number":2}
            plan.json     | "points":[   | "points":[null,
            run.json      | "notes":[]   | "notes":[null]
            runs/1-1.json | "sent":1     | "sent":null
            runs/1-1.json | "dwells":[]  | "dwells":[""]
            """)
    void itIsRefused(String name, String sound, String damaged) throws IOException {
        Path file = shard.resolve(name);
        Files.writeString(file, Files.readString(file).replace(sound, damaged));

        assertThatThrownBy(() -> Shards.join(List.of(shard), dir.resolve("out")))
                .isInstanceOfAny(SettingsException.class, IOException.class)
                .hasMessageStartingWith(file.toString());
    }
}
