package org.mixloom.loadgen.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.loadgen.internal.experiment.Plan;
import org.mixloom.loadgen.internal.folder.Shard;
import org.mixloom.loadgen.internal.folder.Table;
import org.mixloom.loadgen.internal.results.Origin;
import org.mixloom.loadgen.internal.results.Outcome;
import org.mixloom.loadgen.internal.results.Results;
import org.mixloom.loadgen.internal.results.Run;
import org.mixloom.loadgen.internal.results.Shards;

class ShardsTest {
    /** Three repeats do not divide among four shards, so each point is spread over several. */
    private static final String SWEEP = """
            simulate = true, duration = 2s, repeats = 3, messages = true
            network { topology = stratified, recoding = sphinx }
            anonymity { attacks = [counting], sample-size = 10 }
            link { delay = 5ms, jitter = 2ms }
            groups = [{ name = a, clients = 3 }, { name = b, clients = 2 }]
            ratios = [{ name = gain, of = a.sent, to = b.sent }]
            sweep {
              network.strategy = [no-delay, { plugin = poisson, mean-delay = 20ms }]
              network.sender = [immediate, { plugin = constant-rate, interval = 250ms }]
            }
            """;

    private static final Plan PLAN = Runs.plan(SWEEP);

    @TempDir
    static Path made;

    @TempDir
    Path dir;

    @BeforeAll
    static void runWholeAndInShards() throws IOException {
        Runs.run(PLAN, made.resolve("whole"));
        for (int number = 1; number <= 4; number++) {
            Runs.run(PLAN, Runs.open(PLAN, new Shard(number, 4), made.resolve("" + number)));
        }
    }

    @Test
    void fourShardsJoinedInAnyOrderAreTheUnsplitRun() throws IOException {
        assertThat(Shards.join(shards(3, 1, 4, 2), dir).complete()).isTrue();
        assertIsTheWholeRun(dir);
    }

    @Test
    void aNoteOnWhichRepeatsDisagreeSaysSo() throws IOException {
        Results results = Runs.open(PLAN, Shard.NONE, dir);
        for (Run run : results.missing()) {
            String best = run.equals(new Run(2, 3)) ? "likelihood" : "counting";
            List<String> notes = List.of("At point " + run.point() + " the best attack is " + best + ".");
            results.add(run, new Outcome(Map.of(), Map.of(), List.of(), Map.of(), List.of(), notes, false));
        }
        assertThat(results.notes())
                .filteredOn(note -> note.contains("best attack"))
                .containsExactly(
                        "At points 1, 3, 4 the best attack is counting.",
                        "In some repeats at point 2 the best attack is counting.",
                        "In some repeats at point 2 the best attack is likelihood.");
    }

    @Test
    void sweptDurationsAreAlsoNumbers() {
        Table results = Table.read(made.resolve("whole/results.csv"));
        assertThat(results.columns()).startsWith("point", "network.strategy", "network.sender", "sent");
        assertThat(results.rows())
                .extracting(row -> row.text("network.sender.interval_s"))
                .containsExactly("", "0.25", "", "0.25");
    }

    @Test
    void aShardAndAJoinThatLacksOneSayThatTheyArePartial() throws IOException {
        assertThat(made.resolve("2/report.html")).content().contains("partial: 3 of 12", "shard 2/4");
        Results joined = Shards.join(shards(1, 2, 4), dir);

        assertThat(joined.complete()).isFalse();
        assertThat(dir.resolve("report.html"))
                .content()
                .contains(
                        "partial: 9 of 12",
                        "missing or unfinished: 3.",
                        "Fewer repeats than planned went into points 1, 3, 4.");
        assertThat(dir.resolve("plot-1.svg")).content().contains("partial: 9 of 12");
    }

    @Test
    void anIncompleteSweepResumesWithTheRunsThatItLacks() throws IOException {
        Shards.join(shards(1, 2, 4), dir);
        // What a run leaves that was killed half-way.
        Files.writeString(dir.resolve("runs/1-3.messages.csv"), "point,repeat\n1,3,torn");
        Results resumed = Runs.open(PLAN, Shard.NONE, dir);

        assertThat(resumed.missing()).containsExactly(new Run(1, 3), new Run(3, 1), new Run(4, 2));
        Runs.run(PLAN, resumed);
        assertIsTheWholeRun(dir);
    }

    @Test
    void otherSettingsOrARestartResumeNothing() throws IOException {
        Shards.join(shards(1, 2), dir);
        assertThat(Runs.open(Runs.plan(SWEEP, "link.delay=6ms"), Shard.NONE, dir)
                        .finished())
                .isZero();
        assertThat(dir.resolve("results.csv")).doesNotExist();
        Shards.join(shards(1, 2), dir);
        assertThat(Results.open(PLAN, new Origin("test", List.of()), Shard.NONE, true, dir)
                        .finished())
                .isZero();
    }

    @Test
    void aChangedTraceResumesNothing() throws IOException {
        Path trace = Files.writeString(dir.resolve("trace.csv"), "0.1,a,100\n");
        String text = "simulate = true, duration = 1s, repeats = 2, load { plugin = trace, file = \"" + trace + "\" }";
        var first = new Shard(1, 2);
        Runs.run(Runs.plan(text), Runs.open(Runs.plan(text), first, dir.resolve("out")));

        assertThat(Runs.open(Runs.plan(text), first, dir.resolve("out")).finished())
                .isOne();
        Files.writeString(trace, "0.1,a,200\n");
        assertThat(Runs.open(Runs.plan(text), first, dir.resolve("out")).finished())
                .isZero();
    }

    @Test
    void onlyDistinctShardsOfOneSweepJoin() throws IOException {
        Path other = dir.resolve("other");
        Path out = dir.resolve("out");
        Runs.open(Runs.plan(SWEEP, "seed=2"), new Shard(2, 4), other);

        assertThatThrownBy(() -> Shards.join(List.of(made.resolve("1"), other), out))
                .hasMessageEndingWith("they differ in seed");
        assertThatThrownBy(() -> Shards.join(shards(1, 1), out)).hasMessageEndingWith("are both shard 1");
        assertThatThrownBy(() -> Shards.join(List.of(made.resolve("1"), made.resolve("whole")), out))
                .hasMessageContaining("is no shard");
        assertThatThrownBy(() -> Shards.join(shards(1, 2), made.resolve("3"))).hasMessageContaining("holds a shard");
        assertThatThrownBy(() -> Runs.open(PLAN, new Shard(1, 4), made.resolve("2")))
                .hasMessageContaining("holds shard 2/4");
        assertThat(out).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0/4", "5/4", "1", "1/0", "a/b", "-1/4"})
    void aShardIsKOfN(String text) {
        assertThatThrownBy(() -> Shard.parse(text)).hasMessageContaining("K from 1 to N");
    }

    private static List<Path> shards(int... numbers) {
        return Arrays.stream(numbers)
                .mapToObj(number -> made.resolve("" + number))
                .toList();
    }

    private static void assertIsTheWholeRun(Path folder) throws IOException {
        try (Stream<Path> expected = Files.list(made.resolve("whole"));
                Stream<Path> found = Files.list(folder)) {
            List<Path> names = expected.map(Path::getFileName).toList();
            assertThat(names).contains(Path.of("results.csv"), Path.of("messages.csv"), Path.of("report.html"));
            assertThat(found.map(Path::getFileName)).containsExactlyInAnyOrderElementsOf(names);
            names.forEach(name -> assertThat(folder.resolve(name))
                    .hasSameTextualContentAs(made.resolve("whole").resolve(name)));
        }
    }
}
