package org.mixloom.loadgen.internal.results;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.mixloom.loadgen.internal.experiment.Experiment;
import org.mixloom.loadgen.internal.experiment.Group;
import org.mixloom.loadgen.internal.experiment.Plan;
import org.mixloom.loadgen.internal.experiment.Point;
import org.mixloom.loadgen.internal.measure.Ledger;
import org.mixloom.loadgen.internal.measure.Times;
import org.mixloom.loadgen.internal.report.Report;
import org.mixloom.loadgen.internal.report.RunInfo;

/** Gathers outcomes from any thread, and saves them in the order of the plan. */
public final class Results {
    static final String INTERVAL = "_ci95";

    /** The measures that every results.csv has a column for. */
    public static final List<String> HEADLINE =
            List.of("sent", "delivered", "throughput_mb_s", "latency_mean_s", "entropy_mean_bits");

    private static final String POINT = "point";
    private static final double[] TAIL = {0.995, 0.999, 0.9999, 1};

    /** One repeat, from 1, of one point. */
    public record Run(Point point, int repeat) {}

    private final Plan plan;
    private final Path folder;
    private final SortedMap<Run, Outcome> outcomes = new TreeMap<>(
            Comparator.comparingInt((Run run) -> run.point().number()).thenComparingInt(Run::repeat));
    private final List<String> undrawn = new ArrayList<>();
    private final List<Path> parts = new ArrayList<>();

    /** Makes the folder and saves the settings at once, so that a folder that cannot be written costs no run. */
    public Results(Plan plan, Path folder) throws IOException {
        this.plan = plan;
        this.folder = folder;
        Files.createDirectories(folder);
        Files.writeString(
                folder.resolve("experiment.conf"), "# To repeat this run: mixloom run experiment.conf\n" + plan.text());
    }

    public synchronized MessageLog messages(Run run) throws IOException {
        Optional<Path> file =
                Optional.of(part(run)).filter(unused -> run.point().experiment().messages());
        file.ifPresent(parts::add);
        return new MessageLog(run, file);
    }

    public synchronized void add(Run run, Outcome outcome) {
        outcomes.put(run, outcome);
    }

    /** For each point that ran, its number, its swept keys and the means of its measures. */
    public synchronized List<Map<String, Object>> rows() {
        return plan.points().stream()
                .filter(point -> !of(point).isEmpty())
                .map(this::row)
                .toList();
    }

    /** A value as results.csv has it. */
    public static String text(Object value) {
        return Sheet.cell(value);
    }

    /** What a reader must know. */
    public synchronized List<String> notes() {
        var notes = new LinkedHashSet<>(plan.warnings());
        int planned = plan.points().stream()
                .mapToInt(point -> point.experiment().repeats())
                .sum();
        if (outcomes.size() < planned) {
            notes.add("These results are partial: " + outcomes.size() + " of " + planned + " runs gave figures.");
        }
        outcomes.values().forEach(outcome -> notes.addAll(outcome.notes()));
        for (Experiment.Ratio ratio : plan.base().ratios()) {
            if (outcomes.values().stream()
                    .noneMatch(outcome -> outcome.figures().containsKey(ratio.name()))) {
                notes.add("The ratio " + ratio.name() + " has no value: " + ratio.of() + " or " + ratio.to()
                        + " is no measure of this run, or the second is zero.");
            }
        }
        notes.addAll(undrawn);
        return List.copyOf(notes);
    }

    public synchronized void save() throws IOException {
        var first = new ArrayList<>(List.of(POINT));
        first.addAll(plan.points().get(0).labels().keySet());
        HEADLINE.forEach(name -> first.addAll(repeated() ? List.of(name, name + INTERVAL) : List.of(name)));
        var results = new Sheet(first);
        rows().forEach(results::add);
        results.save(folder.resolve("results.csv"));
        saveSeries();
        saveLatencies();
        saveDwells();
        saveMessages();
        String mode = plan.base().simulate() ? "simulated" : "real";
        RunInfo.of(plan.base().seed(), mode, plan.used(), notes()).write(folder);
        if (!outcomes.isEmpty()) {
            undrawn.addAll(Report.write(folder));
        }
    }

    private boolean repeated() {
        return plan.points().stream().anyMatch(point -> point.experiment().repeats() > 1);
    }

    private List<Outcome> of(Point point) {
        return List.copyOf(outcomes.subMap(new Run(point, 0), new Run(point, Integer.MAX_VALUE))
                .values());
    }

    private Map<String, Object> row(Point point) {
        var row = new LinkedHashMap<String, Object>(Map.of(POINT, point.number()));
        row.putAll(point.labels());
        List<Outcome> repeats = of(point);
        repeats.stream()
                .flatMap(outcome -> outcome.figures().keySet().stream())
                .distinct()
                .forEach(name -> {
                    var values = new SummaryStatistics();
                    repeats.stream()
                            .filter(outcome -> outcome.figures().containsKey(name) || Ledger.isCounter(name))
                            .forEach(
                                    outcome -> values.addValue(outcome.figures().getOrDefault(name, 0.0)));
                    row.putIfAbsent(name, values.getMean());
                    if (values.getN() > 1) {
                        double count = (double) values.getN();
                        double quantile = new TDistribution(null, count - 1).inverseCumulativeProbability(0.975);
                        row.put(name + INTERVAL, quantile * values.getStandardDeviation() / Math.sqrt(count));
                    }
                });
        return row;
    }

    private void saveSeries() throws IOException {
        var sheet = new Sheet(List.of(POINT, "repeat", "time_s"));
        outcomes.forEach((run, outcome) -> outcome.series().forEach(step -> {
            var row = new LinkedHashMap<String, Object>(step);
            row.putAll(Map.of(POINT, run.point().number(), "repeat", run.repeat()));
            sheet.add(row);
        }));
        sheet.save(folder.resolve("timeseries.csv"));
    }

    private void saveLatencies() throws IOException {
        var sheet = new Sheet(List.of(POINT, "group", "quantile", "latency_s"));
        var text = new ByteArrayOutputStream();
        var log = new HistogramLogWriter(new PrintStream(text, true, StandardCharsets.UTF_8));
        log.outputLogFormatVersion();
        log.outputLegend();
        for (Point point : plan.points()) {
            var merged = new LinkedHashMap<String, Times>();
            of(point)
                    .forEach(outcome -> outcome.latencies()
                            .forEach((group, times) -> merged.computeIfAbsent(group, unused -> new Times())
                                    .add(times)));
            merged.values().removeIf(times -> times.count() == 0);
            merged.forEach((group, times) -> DoubleStream.concat(
                            IntStream.range(0, 100).mapToDouble(step -> step / 100.0), Arrays.stream(TAIL))
                    .forEach(quantile -> sheet.add(Map.of(
                            POINT,
                            point.number(),
                            "group",
                            group,
                            "quantile",
                            quantile,
                            "latency_s",
                            times.quantileSeconds(quantile)))));
            Times all = merged.get(Group.ALL);
            if (all != null) {
                Histogram histogram = all.histogram();
                histogram.setTag("p" + point.number());
                log.outputIntervalHistogram(
                        0, (double) point.experiment().duration().toMillis() / 1000, histogram);
            }
        }
        sheet.save(folder.resolve("latency.csv"));
        Files.write(folder.resolve("latency.hlog"), text.toByteArray());
    }

    private void saveDwells() throws IOException {
        var sheet = new Sheet(List.of(POINT, "mix", "messages"));
        for (Point point : plan.points()) {
            List<Outcome> repeats = of(point);
            for (int mix = 0;
                    !repeats.isEmpty() && mix < repeats.get(0).dwells().size();
                    mix++) {
                var times = new Times();
                for (Outcome outcome : repeats) {
                    times.add(outcome.dwells().get(mix));
                }
                var figures = new LinkedHashMap<>(
                        Map.of(POINT, (double) point.number(), "mix", mix + 1.0, "messages", (double) times.count()));
                times.describe("dwell", figures);
                sheet.add(figures);
            }
        }
        sheet.save(folder.resolve("dwell.csv"));
    }

    private void saveMessages() throws IOException {
        Path file = folder.resolve("messages.csv");
        Files.deleteIfExists(file);
        if (!parts.isEmpty()) {
            try (OutputStream out = Files.newOutputStream(file)) {
                out.write(MessageLog.HEADER.getBytes(StandardCharsets.UTF_8));
                for (Run run : outcomes.keySet()) {
                    if (run.point().experiment().messages()) {
                        Files.copy(part(run), out);
                    }
                }
            }
        }
        for (Path part : parts) {
            Files.deleteIfExists(part);
        }
    }

    private Path part(Run run) {
        return folder.resolve("messages-" + run.point().number() + "-" + run.repeat() + ".part");
    }
}
