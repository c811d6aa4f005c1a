package org.mixloom.cli.internal.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.cli.internal.Background;
import org.mixloom.cli.internal.Jvm;
import org.mixloom.cli.internal.Outcome;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.loadgen.internal.network.LocalNetwork;
import org.mixloom.loadgen.internal.network.NetworkPlan;

class RunCommandTest {
    private static final Path EXPERIMENTS = Outcome.HOME.resolve("config/experiments");

    @TempDir
    Path dir;

    static Stream<Path> shipped() throws IOException {
        try (var files = Files.walk(EXPERIMENTS)) {
            return files.filter(file -> file.toString().endsWith(".conf")).sorted().toList().stream();
        }
    }

    @ParameterizedTest
    @MethodSource("shipped")
    void aShippedExperimentIsValid(Path file) {
        Outcome outcome = Outcome.of("check", file.toString());
        assertThat(outcome.out()).as(outcome.err()).contains("valid experiment");
    }

    @ParameterizedTest
    @ValueSource(strings = {"first", "trace", "bottleneck"})
    void anExampleRunsAndDrawsItsPlots(String name) {
        Outcome outcome = Outcome.of(
                "run",
                EXPERIMENTS.resolve(name + ".conf").toString(),
                "--simulate",
                "--set",
                "warm-up=0s",
                "--set",
                "duration=1s",
                "--out",
                dir.toString());
        assertThat(outcome.status()).as(outcome.err()).isZero();
        assertThat(outcome.out()).contains("latency_mean_s").doesNotContain("not drawn");
        assertThat(dir.resolve("plot-1.svg")).exists();
    }

    @ParameterizedTest
    @CsvSource({"1000000, needs at least 3906 MiB", "14000, has filled the heap"})
    void aRunThatTheHeapCannotHoldEndsWithWhatItNeeds(int clients, String cause, @TempDir Path folder)
            throws Exception {
        Path file = Files.writeString(
                folder.resolve("crowd.conf"), "simulate = true, network.recoding = none, clients = " + clients);
        try (var run = Background.inJvm(
                folder,
                List.of("-XX:+ExitOnOutOfMemoryError", "-Xmx64m"),
                "run",
                file,
                "--out",
                folder.resolve("out"))) {
            assertThat(run.status()).as(run.err.toString()).isEqualTo(2);
            assertThat(run.err.toString()).contains(cause, "JAVA_OPTS=-Xmx");
        }
    }

    @Test
    void aSeedGivesTheSameBytesOnAnyCoresAndFromTheSavedFile() throws Exception {
        Path file = Files.writeString(dir.resolve("sweep.conf"), """
                network { topology = stratified, recoding = sphinx }
                clients = 10, duration = 3s, repeats = 2, messages = true
                link { delay = 5ms, jitter = 2ms }
                sweep {
                  network.strategy = [poisson, { plugin = timed-batch, interval = 200ms }]
                  load.rate = [1, 4]
                }
                """);
        finish(start(1, file, "one", "--simulate", "--seed", "7"));
        finish(start(4, dir.resolve("one/experiment.conf"), "four"));
        Outcome.of(
                "run",
                file.toString(),
                "--simulate",
                "--seed",
                "8",
                "--out",
                dir.resolve("other").toString());
        for (String name : List.of(
                "results.csv", "latency.csv", "latency.hlog", "timeseries.csv", "messages.csv", "experiment.conf")) {
            byte[] first = Files.readAllBytes(dir.resolve("one").resolve(name));
            assertThat(dir.resolve("four").resolve(name)).hasBinaryContent(first);
            assertThat(Files.readAllBytes(dir.resolve("other").resolve(name))).isNotEqualTo(first);
        }
    }

    @Test
    void reportJoinsShardsAndEndsWithStatus1WhileOneIsMissing() throws IOException {
        String file = Files.writeString(
                        dir.resolve("sweep.conf"),
                        "# Who asks?\nsimulate = true, duration = 1s, anonymity.enabled = false, sweep.clients = [1, 2, 3]")
                .toString();
        for (int shard = 1; shard <= 3; shard++) {
            Outcome run = Outcome.of("run", file, "--shard", shard + "/3", "--out", dir + "/" + shard);
            assertThat(run.status()).as(run.err()).isZero();
        }
        Outcome lacking = Outcome.of("report", dir + "/1", dir + "/3", "--out", dir + "/all");
        assertThat(lacking.status()).isOne();
        assertThat(lacking.err()).contains("missing or unfinished: 2").doesNotContain("work takes no time");

        Outcome whole = Outcome.of("report", dir + "/1", dir + "/2", dir + "/3", "--out", dir + "/all");
        assertThat(whole.status()).as(whole.err()).isZero();
        assertThat(dir.resolve("all/report.html"))
                .content()
                .contains("Who asks?")
                .doesNotContain("partial");
    }

    @Test
    void shardsThatReadDifferentTracesAreNoCleanJoinAndAreNotResumed() throws IOException {
        Path trace = dir.resolve("trace.csv");
        String file = Files.writeString(
                        dir.resolve("sweep.conf"),
                        "simulate = true, duration = 1s, repeats = 3, anonymity.enabled = false, load { plugin = trace, file = trace.csv }")
                .toString();
        for (int shard = 3; shard >= 1; shard--) {
            Files.writeString(trace, shard == 1 ? "0.1,a,100\n" : "0.1,a,200\n");
            Outcome.of("run", file, "--shard", shard + "/3", "--out", dir + "/" + shard);
        }
        Outcome all = Outcome.of("report", dir + "/1", dir + "/2", dir + "/3", "--out", dir + "/all");
        assertThat(all.status()).as(all.err()).isOne();
        assertThat(all.err()).contains("read different files");
        assertThat(dir.resolve("all/report.html"))
                .content()
                .containsSubsequence("read different files", "The question");

        Outcome.of("report", dir + "/1", dir + "/2", "--out", dir + "/all");
        Outcome again = Outcome.of("run", file, "--out", dir + "/all");
        assertThat(again.status()).as(again.err()).isZero();
        assertThat(again.err()).doesNotContain("Resuming");
    }

    @Test
    void tuneEndsWithStatus1IfNothingMeetsTheLimitsAndItsNetworkGoesIntoInit() throws IOException {
        Path file = Files.writeString(dir.resolve("tune.conf"), """
                network.recoding = sphinx, load.rate = 10, duration = 1s, anonymity.enabled = false
                tune { maximise = sent, require = ["latency_mean_s <= 1ms"], vary.link.delay = [5ms, 20ms], audit = false }
                """);
        Outcome tuned = Outcome.of("tune", file.toString(), "--out", dir + "/out");
        assertThat(tuned.status()).as(tuned.err()).isOne();
        assertThat(tuned.out()).contains("Nothing meets the limits", "link.delay: 5ms");

        Outcome made = Outcome.of("init", dir + "/net", dir + "/out/network.conf");
        assertThat(made.status()).as(made.err()).isZero();
    }

    @Test
    void aSignalKeepsThePointsThatFinished() throws Exception {
        Path file = Files.writeString(
                dir.resolve("long.conf"),
                "simulate = true, messages = true, clients = 100, anonymity.enabled = false, sweep.duration = [1s, 300d]");
        Process process = start(1, file, "cut");
        try {
            await().atMost(Duration.ofMinutes(2)).until(() -> Files.exists(dir.resolve("cut/runs/2-1.messages.csv")));
            process.destroy();
            process.waitFor();
            assertThat(Files.readAllLines(dir.resolve("cut/results.csv")).get(1))
                    .startsWith("1,1s,");
            assertThat(dir.resolve("cut/report.html")).content().contains("partial: 1 of 2");
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void twoGeneratorsShareANetworkWithATokenThatTheirResultsDoNotHold() throws Exception {
        String token = "correct-horse-battery";
        var plan = NetworkPlan.of(
                Plugins.discover(List.of()),
                "mixes=1",
                "recoding=hybrid-channel",
                "socks.port=0",
                "load-sink.enabled=true",
                "token=" + token);
        try (var network = LocalNetwork.start(plan)) {
            network.ready().get();
            Path file = Files.writeString(
                    dir.resolve("deployed.conf"),
                    "clients = 2, duration = 500ms, drain = 30s, load { plugin = constant, rate = 20 }, repeats = 2, start-gap = 1s");
            Instant start = Instant.now().plusSeconds(1);
            Function<Integer, Background> generator = seed -> Background.here(
                    "run",
                    file,
                    "--seed",
                    seed,
                    "--out",
                    dir.resolve("out/" + seed),
                    "--set=client-file=" + network.file("client"),
                    "--set=start-at=" + start.atOffset(ZoneOffset.ofHours(2)));
            try (var one = generator.apply(1);
                    var two = generator.apply(2)) {
                assertThat(List.of(one.status(), two.status()))
                        .as(one.err + "" + two.err)
                        .containsOnly(0);
                assertThat(one.out.toString()).contains("sent 20, delivered 20");
            }
        }
        Path out = dir.resolve("out");
        Outcome merged = Outcome.of("report", out + "/1", out + "/2", "--out", out + "/both");

        assertThat(merged.status()).as(merged.err()).isZero();
        assertThat(Files.readAllLines(out.resolve("both/results.csv")).get(1)).startsWith("1,40,0,40,0,");
        assertThat(out.resolve("both/report.html"))
                .content()
                .contains("merges 2 generators")
                .doesNotContain("no common start-at", "same seed");
        try (var files = Files.walk(out)) {
            assertThat(files.filter(Files::isRegularFile))
                    .allSatisfy(saved -> assertThat(saved).content().doesNotContain(token));
        }
    }

    @Test
    void eachNodeCanHaveAProcessAndNoneIsLeft() throws Exception {
        Path temporary = Files.createDirectory(dir.resolve("tmp"));
        Path file = Files.writeString(
                dir.resolve("apart.conf"),
                "processes = true, network { mixes = 1, recoding = hybrid-channel }, duration = 500ms, drain = 30s, load { plugin = constant, rate = 20 }");
        try (var run = Background.inJvm(temporary, "run", file, "--out", dir.resolve("out"))) {
            Background.eventually(() -> run.handle().children().count() == 1); // The service runs in the parent.
            List<ProcessHandle> nodes = run.handle().children().toList();

            run.handle().onExit().get(); // Two JVMs can take minutes on a crowded machine.
            assertThat(run.status()).as(run.err.toString()).isZero();
            assertThat(run.out.toString()).contains("sent 10, delivered 10", "ran in other processes");
            assertThat(nodes).noneMatch(ProcessHandle::isAlive);
            assertThat(temporary).isEmptyDirectory();
        }
    }

    private Process start(int cores, Path file, String out, String... more) throws IOException {
        List<String> command = Jvm.mixloom("-XX:ActiveProcessorCount=" + cores);
        command.addAll(List.of("run", file.toString(), "--out", dir.resolve(out).toString()));
        command.addAll(List.of(more));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    private static void finish(Process process) throws Exception {
        String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
    }
}
