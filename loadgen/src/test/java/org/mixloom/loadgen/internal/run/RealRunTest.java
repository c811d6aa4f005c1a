package org.mixloom.loadgen.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mixloom.loadgen.internal.run.Runs.figure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RealRunTest {
    @TempDir
    Path dir;

    @Test
    void requestsAndRepliesCrossRealSocketsAndTheirLinkModels() throws IOException {
        var row = Runs.run(
                        Runs.plan(
                                "network.mixes = 2, clients = 3, link.delay = 20ms, duration = 1s, drain = 30s, load { plugin = request-reply, think-time = 10ms }"),
                        dir)
                .get(0);
        assertThat(figure(row, "sent")).isPositive().isEqualTo(figure(row, "replies"));
        assertThat(figure(row, "response_p50_s")).isGreaterThan(0.08);
        assertThat(row).containsKey("generator_limited");
        assertThat(Files.readString(dir.resolve("run.json"))).contains("kernel TCP");
    }

    @Test
    void messagesBuiltBeforehandAllArrive() throws IOException {
        var row = Runs.run(Runs.plan("network.mixes = 1, clients = 2, load { plugin = max-rate, prebuild = 200 }"), dir)
                .get(0);
        assertThat(figure(row, "delivered")).isEqualTo(400);
        assertThat(row).containsKey("mix_cpu_ns_per_byte").doesNotContainKey("latency_mean_s");
    }
}
