package org.mixloom.loadgen.internal.results;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.mixloom.core.internal.settings.SettingsException;
import org.mixloom.loadgen.internal.experiment.Plan;
import org.mixloom.loadgen.internal.experiment.Precision;
import org.mixloom.loadgen.internal.folder.Column;
import org.mixloom.loadgen.internal.folder.Estimate;
import org.mixloom.loadgen.internal.folder.Manifest;
import org.mixloom.loadgen.internal.folder.RunFiles;
import org.mixloom.loadgen.internal.folder.RunFolder;
import org.mixloom.loadgen.internal.folder.RunInfo;
import org.mixloom.loadgen.internal.folder.Shard;
import org.mixloom.loadgen.internal.folder.Tuning;
import org.mixloom.loadgen.internal.report.Report;

/** Gathers outcomes from any thread, and saves them in the order of the plan. */
public final class Results {
    private final RunInfo info;
    private final Path folder;
    private final RunStore store;

    /** The runs that this folder is to hold. */
    private final SortedSet<Run> planned;

    private final SortedMap<Run, Outcome> outcomes = new TreeMap<>();
    private final SortedMap<Run, Outcome> interrupted = new TreeMap<>();
    private final SortedMap<Integer, Distributions> distributions = new TreeMap<>();
    private final List<String> undrawn = new ArrayList<>();
    private final Map<Integer, Precision> precisions;
    private Manifest manifest;
    private boolean saved;

    /**
     * Takes up the runs that the folder has stored.
     *
     * @param precisions by the number of each point that has one
     */
    Results(Manifest manifest, RunInfo info, Path folder, SortedSet<Run> planned, Map<Integer, Precision> precisions)
            throws IOException {
        this.precisions = precisions;
        this.manifest = manifest;
        this.info = info;
        this.folder = folder;
        this.planned = planned;
        store = new RunStore(folder);
        manifest.write(folder);
        info.write(folder);
        for (Run run : store.finished()) {
            if (planned.contains(run)) {
                keep(run, store.load(run));
            }
        }
    }

    /**
     * Makes the folder ready for a plan, or for one shard of it. If it holds finished runs of the very same, they are kept.
     *
     * @param restart whether to discard those
     */
    public static Results open(Plan plan, Origin origin, Shard shard, boolean restart, Path folder) throws IOException {
        // Opening may discard earlier results, so a plan that cannot run is refused first.
        plan.checkInsecure();
        var precisions = new HashMap<Integer, Precision>();
        plan.points()
                .forEach(point -> point.experiment().precision().ifPresent(own -> precisions.put(point.number(), own)));
        if (shard.split() && !precisions.isEmpty()) {
            throw new SettingsException("precision needs all repeats of a point in one place, so --shard cannot split"
                    + " this sweep. Set repeats in its place.");
        }
        // Both commands name their folder after the file, and a search's network may be kept nowhere else.
        if (!restart && Files.exists(folder.resolve(Tuning.FILE))) {
            throw new SettingsException(folder
                    + " holds a search, which would be lost. Give --out another folder, or --restart to discard it.");
        }
        Manifest manifest = Manifests.of(plan, origin.name(), shard);
        Optional<Shard> earlier = OutputFolder.earlier(folder)
                .filter(old -> !restart && old.inputs().equals(manifest.inputs()))
                .map(Manifest::shard);
        if (earlier.filter(old -> old.split() && !old.equals(shard)).isPresent()) {
            throw new SettingsException(folder + " holds shard " + earlier.get().number() + "/"
                    + earlier.get().of() + " of this sweep. Give --out another folder, or --restart to discard it.");
        }
        Set<Run> keep = earlier.filter(shard::equals).isPresent() ? new RunStore(folder).finished() : Set.of();
        OutputFolder.prepare(folder, origin.settings("run", plan.text()), keep);
        List<String> notes = keep.isEmpty() || plan.base().simulate()
                ? List.of()
                : List.of("This sweep was resumed, so its runs were measured at different times.");
        var info = RunInfo.of(plan.base().seed(), plan.base().simulate() ? "simulated" : "real", plan.used(), notes);
        return new Results(manifest, info, folder, Run.of(manifest), precisions);
    }

    /** The runs that are still to do. A finished run may add another, for the sake of precision. */
    public synchronized SortedSet<Run> missing() {
        var missing = new TreeSet<>(planned);
        outcomes.forEach((run, outcome) -> {
            if (!outcome.interrupted()) {
                missing.remove(run);
            }
        });
        return missing;
    }

    /** How many runs are whole. */
    public synchronized int finished() {
        return (int) outcomes.values().stream()
                .filter(outcome -> !outcome.interrupted())
                .count();
    }

    /** Whether it holds every run of the whole sweep. */
    public boolean complete() {
        return finished() == manifest.runs();
    }

    public RowWriter rowFiles(Run run) {
        return new RowWriter(store, run);
    }

    /** The run's row files must be closed. One that comes after {@link #save} is too late. */
    public synchronized void add(Run run, Outcome outcome) throws IOException {
        if (saved) {
            return;
        }
        if (outcome.interrupted()) {
            interrupted.put(run, outcome);
        } else {
            store.save(run, outcome);
            keep(run, outcome);
        }
    }

    /** For each point that ran, its number, its swept keys and the means of its measures. */
    public synchronized List<Map<String, Object>> rows() {
        return manifest.points().stream()
                .filter(point -> !of(point.number()).isEmpty())
                .map(point -> ResultRows.of(
                        point, of(point.number()).stream().map(Outcome::figures).toList()))
                .toList();
    }

    /** What a reader must know. */
    public synchronized List<String> notes() {
        var notes = new LinkedHashSet<>(manifest.warnings());
        if (!complete()) {
            notes.add(RunFolder.PARTIAL + finished() + " of " + manifest.runs() + " runs finished with figures.");
        }
        Shard shard = manifest.shard();
        if (shard.split()) {
            notes.add("This is shard " + shard.number() + "/" + shard.of()
                    + ". Join it with the others: mixloom report DIR...");
        }
        notes.addAll(info.notes());
        naming(
                        "Fewer repeats than planned went into",
                        manifest.points().stream()
                                .filter(point -> !of(point.number()).isEmpty()
                                        && of(point.number()).size() < point.repeats())
                                .map(Manifest.Entry::number),
                        ".")
                .ifPresent(notes::add);
        naming(
                        "The generator was short of processor time, so the network may do better than measured at",
                        outcomes.entrySet().stream()
                                .filter(run -> run.getValue().figures().getOrDefault("generator_limited", 0.0) > 0)
                                .map(run -> run.getKey().point()),
                        ".")
                .ifPresent(notes::add);
        notes.addAll(imprecise());
        notes.addAll(ofRuns());
        manifest.ratios().forEach((name, parts) -> {
            if (outcomes.values().stream()
                    .noneMatch(outcome -> outcome.figures().containsKey(name))) {
                notes.add("The ratio " + name + " has no value: " + String.join(" or ", parts)
                        + " is no measure of this run, or the second is zero.");
            }
        });
        notes.addAll(undrawn);
        return List.copyOf(notes);
    }

    /** The notes on the sweep as a whole, without those that only explain its runs. */
    public synchronized List<String> warnings() {
        var warnings = new ArrayList<>(notes());
        warnings.removeAll(ofRuns());
        return warnings;
    }

    /** Writes the results and their report. */
    public synchronized void save() throws IOException {
        saved = true;
        // The counts of a shorter run would spoil the means of others.
        interrupted.forEach((run, outcome) -> {
            if (of(run.point()).isEmpty()) {
                keep(run, outcome);
            }
        });
        var columns = new HashMap<String, Column>();
        outcomes.values().forEach(outcome -> columns.putAll(outcome.columns()));
        info.with(info.hardware(), notes()).write(folder);
        ResultRows.save(manifest, rows(), folder);
        saveRuns("timeseries.csv", List.of("time_s"), Outcome::series);
        if (manifest.runs() > manifest.points().size()) {
            saveRuns(RunFolder.REPEATS, List.of(), outcome -> List.of(outcome.figures()));
        }
        Distributions.save(distributions.values(), folder);
        manifest.after(finished(), columns, store.joinRows(outcomes.keySet(), folder))
                .write(folder);
        if (complete() && !manifest.shard().split()) {
            store.keepOnly(Set.of());
        }
        if (!outcomes.isEmpty()) {
            undrawn.addAll(Report.write(folder));
        }
    }

    /** What is said of several points is said once. Repeats may disagree, as on which attack is best. */
    private List<String> ofRuns() {
        record Note(String opening, String rest) {}
        var points = new LinkedHashMap<Note, List<Integer>>();
        outcomes.forEach((run, outcome) -> outcome.notes().forEach(note -> {
            String rest = Strings.CS.removeStart(note, "At point " + run.point() + " ");
            boolean always = rest.equals(note)
                    || of(run.point()).stream()
                            .allMatch(repeat -> repeat.notes().contains(note));
            List<Integer> named = points.computeIfAbsent(
                    new Note(always ? "At" : "In some repeats at", rest), unused -> new ArrayList<>());
            if (!rest.equals(note)) {
                named.add(run.point());
            }
        }));
        return points.entrySet().stream()
                .map(note -> naming(note.getKey().opening(), note.getValue().stream(), " ")
                                .orElse("")
                        + note.getKey().rest())
                .toList();
    }

    private void keep(Run run, Outcome outcome) {
        Distributions pooled = distributions.computeIfAbsent(
                run.point(),
                number -> new Distributions(
                        manifest.points().get(number - 1),
                        planned.subSet(new Run(number, 0), new Run(number + 1, 0)).stream()
                                .map(Run::repeat)
                                .toList()));
        outcomes.put(
                run,
                new Outcome(
                        outcome.figures(),
                        outcome.columns(),
                        outcome.series(),
                        Map.of(),
                        List.of(),
                        outcome.notes(),
                        outcome.interrupted()));
        if (!outcome.interrupted() && needsAnotherRepeat(run.point())) {
            manifest = manifest.withAnotherRepeat(run.point());
            planned.add(new Run(run.point(), repeats(run.point())));
            pooled.expect(repeats(run.point()));
        }
        pooled.add(run.repeat(), outcome);
    }

    private boolean needsAnotherRepeat(int point) {
        Precision precision = precisions.get(point);
        if (precision == null || of(point).size() < repeats(point) || repeats(point) >= precision.mostRepeats()) {
            return false;
        }
        Estimate estimate = estimate(point, precision);
        return estimate.count() > 0 && !precision.isReachedBy(estimate);
    }

    private List<String> imprecise() {
        var points = new TreeMap<String, List<Integer>>();
        new TreeMap<>(precisions).forEach((point, precision) -> {
            Estimate estimate = estimate(point, precision);
            if (of(point).size() == repeats(point) && !precision.isReachedBy(estimate)) {
                String problem = estimate.count() == 0
                        ? "precision.of names " + precision.of() + ", which is no measure of"
                        : "After precision.most-repeats, " + precision.of() + " is still less precise than asked at";
                points.computeIfAbsent(problem, unused -> new ArrayList<>()).add(point);
            }
        });
        return points.entrySet().stream()
                .flatMap(note -> naming(note.getKey(), note.getValue().stream(), ".").stream())
                .toList();
    }

    private Estimate estimate(int point, Precision precision) {
        return ResultRows.estimate(
                precision.of(), of(point).stream().map(Outcome::figures).toList());
    }

    private int repeats(int point) {
        return manifest.points().get(point - 1).repeats();
    }

    private Collection<Outcome> of(int point) {
        return outcomes.subMap(new Run(point, 0), new Run(point + 1, 0)).values();
    }

    private static Optional<String> naming(String sentence, Stream<Integer> points, String end) {
        List<String> numbers = points.distinct().map(String::valueOf).toList();
        return Optional.of(sentence + (numbers.size() > 1 ? " points " : " point ") + String.join(", ", numbers) + end)
                .filter(unused -> !numbers.isEmpty());
    }

    private void saveRuns(String file, List<String> first, Function<Outcome, List<Map<String, Double>>> rows)
            throws IOException {
        var sheet = new Sheet(Stream.concat(Stream.of(RunFiles.POINT, "repeat"), first.stream())
                .toList());
        outcomes.forEach((run, outcome) -> rows.apply(outcome).forEach(figures -> {
            var row = new LinkedHashMap<String, Object>(figures);
            row.putAll(Map.of(RunFiles.POINT, run.point(), "repeat", run.repeat()));
            sheet.add(row);
        }));
        sheet.save(folder.resolve(file));
    }
}
