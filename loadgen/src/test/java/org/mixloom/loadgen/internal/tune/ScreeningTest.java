package org.mixloom.loadgen.internal.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Overrides;
import org.mixloom.core.internal.settings.SettingsException;
import org.mixloom.core.internal.settings.SettingsFile;
import org.mixloom.loadgen.internal.folder.Table;
import org.mixloom.loadgen.internal.folder.Tuning;
import org.mixloom.loadgen.internal.results.Origin;
import org.mixloom.loadgen.internal.run.Evaluator;

class ScreeningTest {
    private static final Plugins PLUGINS = Plugins.discover(List.of());

    @TempDir
    Path dir;

    private Tuner tuner;

    @Test
    void ofManyCombinationsOneKeyIsTriedAtATimeAndTheBestIsFound() throws IOException {
        screen("none", "clients = [1, 2, 5, 3, 4], link.delay = [50ms, 40ms, 10ms, 30ms, 20ms]");

        List<Table.Row> runs = Table.read(dir.resolve("results.csv")).rows();
        assertThat(runs).hasSizeBetween(9, 13);
        Table.Row best = runs.get(Tuning.read(dir).orElseThrow().chosen() - 1);
        assertThat(List.of(best.text("clients"), best.text("link.delay"))).containsExactly("5", "10ms");
    }

    @Test
    void aSearchDoesNotWinByDroppingTheCryptography() {
        assertThatThrownBy(() -> screen("hybrid-channel", "network.recoding = [none]"))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll("Skipped none", "protects nothing");
    }

    private void screen(String recoding, String vary) throws IOException {
        var search = new Search(SettingsFile.parse("""
                network { mixes = 1, recoding = %s }
                load { plugin = poisson, rate = 20 }, warm-up = 0s, duration = 2s, anonymity.enabled = false
                ratios = [{ name = worth, of = sent, to = latency_mean_s }]
                tune { maximise = worth, vary { %s } }
                """.formatted(recoding, vary)), Overrides.NONE, PLUGINS);
        tuner = new Tuner(search, new Evaluator(PLUGINS, List.of(), line -> {}), network -> "", line -> {
            if (line.startsWith("Refining")) {
                tuner.stop();
            }
        });
        tuner.run(new Origin("test", List.of()), dir);
    }
}
