package org.mixloom.loadgen.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mixloom.core.internal.settings.Overrides;
import org.mixloom.core.internal.settings.SettingsFile;
import org.mixloom.loadgen.internal.experiment.Plan;

/** A short form of each finding that docs/papers.md confirms, cut from the shipped file. */
class PapersTest {
    private static final Path PAPERS = Path.of("../config/experiments/papers");
    private static final String THROUGHPUT = "throughput_mb_s";
    private static final String RESPONSE = "response_s";
    private static final String RATIO = "throughput_ratio";

    /** The data that 10 Mbit/s carry in cells of 512 bytes. */
    private static final double FULL_LINK = 1.25 * 461 / 512;

    @TempDir
    Path dir;

    private List<Map<String, Object>> rows = List.of();

    @Test
    void behindAMixRenoKeepsASmallWindowOnAnyLink() throws IOException {
        run("reordering-bandwidth", "duration = 30s, sweep.link.bandwidth-mbit = [10, 100]", "Reno");
        for (String bandwidth : List.of("10", "100")) {
            assertThat(at("peak_window", bandwidth)).isBetween(at("formula_peak_window", bandwidth), 13.3);
            assertThat(at(THROUGHPUT, bandwidth)).isBetween(0.01 * FULL_LINK, 0.1 * FULL_LINK);
        }
        assertThat(at("formula_throughput_mb_s", "10")).isCloseTo(0.0302, within(0.0001));
    }

    @Test
    void moreMixesSlowRenoDown() throws IOException {
        run("reordering-mixes", "duration = 30s, sweep.network.hops = [1, 5]", "Reno");
        assertThat(at(THROUGHPUT, "5")).isLessThan(0.75 * at(THROUGHPUT, "1"));
    }

    @Test
    void aHighThresholdOrTheDefaultStreamFillsTheLinkBehindEitherMix() throws IOException {
        run("reordering-adaptive", "warm-up = 2s, duration = 1s", "Reno", "Threshold 192", "Default stream");
        for (String mix : List.of("poisson mean-delay=5ms", "cottrell-timed-pool interval=10ms pool-size=0")) {
            assertThat(at(THROUGHPUT, mix, "Reno")).isLessThan(0.15 * FULL_LINK);
            assertThat(at(THROUGHPUT, mix, "Threshold 192")).isGreaterThan(0.95 * FULL_LINK);
            assertThat(at(THROUGHPUT, mix, "Default stream")).isGreaterThan(0.9 * FULL_LINK);
        }
    }

    @Test
    void aGreedyIncreaseBackfiresUnlessAcknowledgementsAreSelective() throws IOException {
        run(
                "tampered-alpha-beta",
                "warm-up = 5s, duration = 15s, sweep.groups.tampered.congestion { alpha = [10], beta = [0.5] }");
        assertThat(at(RATIO, "false")).isLessThan(0.5);
        assertThat(at(RATIO, "true")).isGreaterThan(2);
    }

    @Test
    void vegasLosesNothingUnderCrossTrafficAndWaitsLess() throws IOException {
        run("variants-cross-traffic", "duration = 15s, sweep.links.2.cross-traffic-mbit = [8]");
        assertThat(row("vegas").getOrDefault("dropped.link-queue-full", 0.0)).isEqualTo(0.0);
        for (String other : List.of("tahoe", "reno", "new-reno")) {
            assertThat(at("dropped.link-queue-full", other)).isPositive();
            assertThat(at(RESPONSE, "vegas")).isLessThan(0.8 * at(RESPONSE, other));
        }
    }

    @Test
    void twoRenoFlowsShareFairly() throws IOException {
        run("variants-pairs", "repeats = 1, sweep.links.2.cross-traffic-mbit = [8]", "Reno, Reno");
        assertThat(at("fairness")).isGreaterThan(0.9);
    }

    @Test
    void vegasYieldsToNewRenoOnACongestedLink() throws IOException {
        run("variants-pairs", "repeats = 1, sweep.links.2.cross-traffic-mbit = [8]", "NewReno, Vegas");
        assertThat(at("first_to_second")).isGreaterThan(1.5);
    }

    @Test
    void redShortensTheWaitAndDropsMore() throws IOException {
        run("variants-queues", "repeats = 1", "SACK");
        assertThat(at(RESPONSE, "red")).isLessThan(at(RESPONSE, "drop-tail"));
        assertThat(at("dropped.link-red", "red")).isGreaterThan(at("dropped.link-queue-full", "drop-tail"));
    }

    @Test
    void responseTimesFollowTheFormulasAndTheRemediesHelp() throws IOException {
        run("interactive-loss", "duration = 8000s, sweep.links.2.loss = [0.05]");
        for (String flow : List.of("Interactive", "Half time-out", "Two copies")) {
            assertThat(at(RESPONSE, flow)).isCloseTo(at("formula_response_s", flow), withinPercentage(12));
        }
        assertThat(at("formula_response_s", "Padding")).isCloseTo(0.0624, within(0.0001));
        assertThat(at(RESPONSE, "Padding")).isBetween(at(RESPONSE, "Two copies"), 0.8 * at(RESPONSE, "Interactive"));
        assertThat(at(RESPONSE, "Backlogged")).isLessThan(at(RESPONSE, "Interactive"));
    }

    @Test
    void aLinkCarriesFewerFlowsWithCopiesAndFewestWhenBacklogged() throws IOException {
        run(
                "interactive-flows",
                "sweep { clients = [10, 200], links.2.queue.discipline = [drop-tail] }",
                "Interactive",
                "Two copies",
                "Backlogged");
        assertThat(List.of(at(RESPONSE, "Interactive", "200"), at(RESPONSE, "Two copies", "10")))
                .allMatch(time -> time < 0.03);
        assertThat(List.of(at(RESPONSE, "Two copies", "200"), at(RESPONSE, "Backlogged", "10")))
                .allMatch(time -> time > 0.1);
    }

    /** Runs a file with these changes, and of its cases only the named ones, if any are. */
    private void run(String name, String changes, String... cases) throws IOException {
        Config file = SettingsFile.parse(changes)
                .withFallback(SettingsFile.read(PAPERS.resolve(name + ".conf")))
                .withoutPath("plots");
        if (cases.length > 0) {
            file = file.withValue(
                    "sweep.case",
                    ConfigValueFactory.fromIterable(file.getObjectList("sweep.case").stream()
                            .filter(one ->
                                    List.of(cases).contains(one.toConfig().getString("label")))
                            .toList()));
        }
        rows = Runs.run(new Plan(file, Overrides.parse(List.of()), Runs.PLUGINS), dir);
    }

    private double at(String measure, String... labels) {
        return Runs.figure(row(labels), measure);
    }

    private Map<String, Object> row(String... labels) {
        List<Map<String, Object>> found = rows.stream()
                .filter(row -> row.values().containsAll(List.of(labels)))
                .toList();
        assertThat(found).hasSize(1);
        return found.get(0);
    }
}
