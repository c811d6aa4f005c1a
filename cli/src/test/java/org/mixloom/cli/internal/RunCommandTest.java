package org.mixloom.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.core.internal.plugins.Plugins;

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
    void aSignalKeepsThePointsThatFinished() throws Exception {
        Path file = Files.writeString(
                dir.resolve("long.conf"),
                "simulate = true, messages = true, clients = 100, anonymity.enabled = false, sweep.duration = [1s, 300d]");
        Process process = start(1, file, "cut");
        try {
            await().atMost(Duration.ofMinutes(2)).until(() -> Files.exists(dir.resolve("cut/messages-2-1.part")));
            process.destroy();
            process.waitFor();
            assertThat(Files.readAllLines(dir.resolve("cut/results.csv")).get(1))
                    .startsWith("1,1s,");
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void aRunningNetworkIsLoadedThroughAClientsFile() throws Exception {
        var plan = NetworkPlan.of(Plugins.discover(List.of()), "mixes=1", "socks.port=0", "load-sink.enabled=true");
        try (var network = LocalNetwork.start(plan)) {
            network.ready().get();
            Path file = Files.writeString(
                    dir.resolve("deployed.conf"),
                    "clients = 2, duration = 1s, drain = 30s, load { plugin = constant, rate = 10 }");
            Outcome outcome = Outcome.of(
                    "run", file.toString(), "--set", "client-file=" + network.file("client"), "--out", dir.toString());
            assertThat(outcome.out()).as(outcome.err()).contains("sent 20, delivered 20");
        }
    }

    private Process start(int cores, Path file, String out, String... more) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:ActiveProcessorCount=" + cores,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                file.toString(),
                "--out",
                dir.resolve(out).toString()));
        command.addAll(List.of(more));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    private static void finish(Process process) throws Exception {
        String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
    }
}
