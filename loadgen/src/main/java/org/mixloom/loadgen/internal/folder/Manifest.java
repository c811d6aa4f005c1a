package org.mixloom.loadgen.internal.folder;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.mixloom.core.internal.settings.SettingsException;

/**
 * What was to be run, and how much of it has been. Saved as {@code plan.json}, which folders of Mixloom 0.1 lack. With
 * it, shards can be joined on a machine that has none of their plug-ins.
 *
 * @param inputs a digest of the code and files that the runs depend on, so that a changed experiment is not resumed
 * @param finished how many runs are in the results, whole
 * @param columns the columns that measures and ratios have described
 * @param ratios the two measures of each ratio
 * @param rowFiles the files to which runs have added rows, such as {@code messages.csv}
 */
public record Manifest(
        int format,
        String release,
        String name,
        Shard shard,
        String inputs,
        int finished,
        List<String> warnings,
        Map<String, Column> columns,
        Map<String, List<String>> ratios,
        List<String> rowFiles,
        List<Entry> points) {
    public static final String FILE = "plan.json";

    /** The most repeats of all points together. */
    public static final int MAX_RUNS = 100_000;

    /**
     * One point.
     *
     * @param labels its value for each swept key
     * @param settings its resolved settings, as far as they are not the same at all points
     */
    public record Entry(
            int number, Map<String, String> labels, Map<String, String> settings, int repeats, double seconds) {}

    public static Optional<Manifest> read(Path dir) {
        Optional<Manifest> manifest = Json.readIfPresent(dir.resolve(FILE), Manifest.class);
        if (manifest.isPresent() && !manifest.get().isSound()) {
            throw new SettingsException(dir.resolve(FILE) + " is damaged: no sweep has such points, repeats or shards");
        }
        return manifest;
    }

    private boolean isSound() {
        return IntStream.range(0, points.size())
                        .allMatch(at -> points.get(at).number() == at + 1
                                && points.get(at).repeats() > 0)
                && points.stream().mapToLong(Entry::repeats).sum() <= MAX_RUNS
                && (shard.equals(Shard.NONE) || (shard.number() >= 1 && shard.number() <= shard.of()));
    }

    public void write(Path dir) throws IOException {
        Json.write(dir.resolve(FILE), this);
    }

    /** The repeats of all points, in all shards. */
    public int runs() {
        return points.stream().mapToInt(Entry::repeats).sum();
    }

    public Manifest unsplit() {
        return new Manifest(
                format, release, name, Shard.NONE, inputs, finished, warnings, columns, ratios, rowFiles, points);
    }

    /** The same plan with a digest that no experiment has, so that none resumes its runs. */
    public Manifest withoutInputs() {
        return new Manifest(format, release, name, shard, "", finished, warnings, columns, ratios, rowFiles, points);
    }

    /** The same plan with one more repeat of a point. */
    public Manifest withAnotherRepeat(int point) {
        var all = new ArrayList<>(points);
        Entry old = all.get(point - 1);
        all.set(point - 1, new Entry(point, old.labels(), old.settings(), old.repeats() + 1, old.seconds()));
        return new Manifest(format, release, name, shard, inputs, finished, warnings, columns, ratios, rowFiles, all);
    }

    /** The same plan after this many runs, which described these columns and wrote these files. */
    public Manifest after(int runs, Map<String, Column> described, List<String> files) {
        var all = new TreeMap<>(described);
        all.putAll(columns);
        return new Manifest(format, release, name, shard, inputs, runs, warnings, all, ratios, files, points);
    }

    /** Each numeric column that {@code results.csv} has for a swept duration or size, with the key that it gives. */
    public SortedMap<String, String> numericKeys() {
        var keys = new TreeMap<String, String>();
        for (Entry point : points) {
            point.settings()
                    .forEach((key, value) -> Quantity.parse(value).ifPresent(quantity -> {
                        if (quantity.unit().equals("s") || quantity.unit().equals("B")) {
                            keys.put(key + (quantity.unit().equals("s") ? "_s" : "_bytes"), key);
                        }
                    }));
        }
        return keys;
    }
}
