package org.mixloom.loadgen.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.mixloom.core.internal.settings.SettingsException;
import org.mixloom.loadgen.internal.experiment.Plan;
import org.mixloom.loadgen.internal.folder.Json;
import org.mixloom.loadgen.internal.folder.Limit;
import org.mixloom.loadgen.internal.folder.Merge;
import org.mixloom.loadgen.internal.folder.Shard;
import org.mixloom.loadgen.internal.folder.Tuning;
import org.mixloom.loadgen.internal.report.Report;
import org.mixloom.loadgen.internal.results.Shards;
import org.mixloom.testkit.internal.Damage;
import org.mixloom.testkit.internal.Seed;
import org.mixloom.testkit.internal.Tape;

/** The folders of a run, a search and a shard, with one file damaged, as {@code mixloom report} redraws, merges and joins them. */
public final class ResultsFolderFuzz {
    private static final String MARKUP = "<fuzz";

    private static final String SWEEP = """
            simulate = true, duration = 1s, warm-up = 0s, clients = 2, load.rate = 5, anonymity.enabled = false
            network { mixes = 1, recoding = none }
            plots = [
              { x = link.delay, y = latency_mean_s, title = "<fuzz>", log-y = true }
              { type = cdf }, { type = box }, { type = time-series, y = delivered }
            ]
            sweep.link.delay = [1ms, 2ms]
            """;

    private interface Command {
        /** Returns the folder with the report. */
        Path run() throws IOException;
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Case(Path file, byte[] genuine, Command command) {}

    private static List<Case> cases;

    private ResultsFolderFuzz() {}

    public static void fuzzerInitialize(String[] arguments) throws IOException {
        Path root = Files.createTempDirectory(Path.of(arguments[0]).getParent(), "state");
        Plan plan = Runs.plan(SWEEP);
        List<Path> shards = List.of(root.resolve("1"), root.resolve("2"));
        for (int number = 1; number <= 2; number++) {
            Runs.run(plan, Runs.open(plan, new Shard(number, 2), shards.get(number - 1)));
        }
        Path whole = root.resolve("whole");
        Path other = root.resolve("other");
        Path search = root.resolve("search");
        Shards.join(shards, whole);
        for (Path copy : List.of(other, search)) {
            Files.createDirectory(copy);
            try (var files = Files.newDirectoryStream(whole)) {
                for (Path file : files) {
                    Files.copy(file, copy.resolve(file.getFileName()));
                }
            }
        }
        List<Limit> limits = List.of(new Limit("latency_mean_s", true, 2));
        new Tuning(Json.FORMAT, "sent", true, limits, Tuning.Verdict.CONFIRMED, 1, List.of(1, 2), MARKUP).write(search);

        cases = new ArrayList<>();
        add(whole, "results.csv latency.csv timeseries.csv run.json plan.json experiment.conf", () -> redraw(whole));
        add(search, "tuning.json results.csv", () -> redraw(search));
        add(whole, "latency.hlog results.csv latency.csv", () -> {
            Merge.write(List.of(whole, other), root.resolve("merged"));
            return redraw(root.resolve("merged"));
        });
        Command join = () -> {
            Shards.join(shards, root.resolve("joined"));
            return root.resolve("joined");
        };
        add(shards.get(0), "plan.json runs/1-1.json run.json", join);
        // Shards must agree in their plans, so only one that stands alone gets a changed plan any further.
        add(shards.get(0), "plan.json", () -> {
            Shards.join(shards.subList(0, 1), root.resolve("joined"));
            return root.resolve("joined");
        });
        for (int each = 0; each < cases.size(); each++) {
            Damage.none(Seed.of(each)).save(arguments);
        }
    }

    private static void add(Path folder, String names, Command command) throws IOException {
        for (String name : names.split(" ")) {
            cases.add(new Case(folder.resolve(name), Files.readAllBytes(folder.resolve(name)), command));
        }
    }

    private static Path redraw(Path folder) throws IOException {
        Report.write(folder);
        return folder;
    }

    /** A refusal says where the fault is. In what is drawn, the files' text stays text. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        var tape = new Tape(input);
        Case chosen = tape.oneOf(cases);
        byte[] damaged = new String(Damage.to(chosen.genuine(), tape), StandardCharsets.ISO_8859_1)
                .replace("<b>", MARKUP)
                // An include must reach no file outside the target's own folder.
                .replaceAll("include(?=\\W)", "included")
                .getBytes(StandardCharsets.ISO_8859_1);
        Files.write(chosen.file(), damaged);
        try (var drawn = Files.newDirectoryStream(chosen.command().run(), "*.{html,svg}")) {
            for (Path file : drawn) {
                assertThat(Files.readString(file).contains(MARKUP))
                        .as("markup in %s", file)
                        .isFalse();
            }
        } catch (SettingsException | IOException e) {
            assertThat(damaged).as("refused with %s", e).isNotEqualTo(chosen.genuine());
            assertThat(e.getMessage())
                    .containsAnyOf("state", chosen.file().getFileName().toString());
        } finally {
            Files.write(chosen.file(), chosen.genuine());
        }
    }
}
