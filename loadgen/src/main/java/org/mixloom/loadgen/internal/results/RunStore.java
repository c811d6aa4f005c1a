package org.mixloom.loadgen.internal.results;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mixloom.core.internal.settings.SettingsException;
import org.mixloom.loadgen.internal.folder.Column;
import org.mixloom.loadgen.internal.folder.Json;
import org.mixloom.loadgen.internal.meter.Times;

/**
 * The folder {@code runs}, with each finished run as it was measured. It lasts while a sweep is incomplete: joined or
 * resumed, the runs then give the very figures that one unbroken sweep gives.
 */
final class RunStore {
    private static final String OUTCOME = "json";
    private static final Pattern NAME = Pattern.compile("(\\d{1,9})-(\\d{1,9})\\.(json|json\\.new|[\\w-]+\\.csv)");

    private final Path dir;

    record Saved(
            int format,
            Map<String, Double> figures,
            Map<String, Column> columns,
            List<Map<String, Double>> series,
            Map<String, byte[]> latencies,
            List<byte[]> dwells,
            List<String> notes) {}

    RunStore(Path folder) {
        dir = folder.resolve("runs");
    }

    /** A run counts as finished once this returns, so close its rows first. */
    void save(Run run, Outcome outcome) throws IOException {
        var latencies = new LinkedHashMap<String, byte[]>();
        outcome.latencies().forEach((group, times) -> latencies.put(group, times.encode()));
        List<byte[]> dwells = outcome.dwells().stream().map(Times::encode).toList();
        Json.write(
                part(run, OUTCOME),
                new Saved(
                        Json.FORMAT,
                        outcome.figures(),
                        outcome.columns(),
                        outcome.series(),
                        latencies,
                        dwells,
                        outcome.notes()));
    }

    Outcome load(Run run) throws IOException {
        Path file = part(run, OUTCOME);
        try {
            Saved saved = Json.read(file, Saved.class);
            var latencies = new LinkedHashMap<String, Times>();
            saved.latencies().forEach((group, bytes) -> latencies.put(group, Times.decode(bytes)));
            List<Times> dwells = saved.dwells().stream().map(Times::decode).toList();
            return new Outcome(
                    saved.figures(), saved.columns(), saved.series(), latencies, dwells, saved.notes(), false);
        } catch (SettingsException | IllegalArgumentException e) {
            throw new IOException(
                    file + " is damaged. Delete it, and run that sweep or shard again to make up the one run.", e);
        }
    }

    Path part(Run run, String name) throws IOException {
        return Files.createDirectories(dir).resolve(run.point() + "-" + run.repeat() + "." + name);
    }

    SortedSet<Run> finished() throws IOException {
        return new TreeSet<>(
                files().getOrDefault(OUTCOME, Collections.emptySortedMap()).keySet());
    }

    /** Takes over another store's finished runs. */
    void copyFrom(RunStore other) throws IOException {
        Set<Run> whole = other.finished();
        for (Run run : whole) {
            // So that a damaged file is named where it has to be deleted.
            other.load(run);
        }
        for (var kind : other.files().entrySet()) {
            for (var file : kind.getValue().entrySet()) {
                if (whole.contains(file.getKey())) {
                    Files.copy(file.getValue(), part(file.getKey(), kind.getKey()));
                }
            }
        }
    }

    /** Puts the parts of these runs together, under one header for each file. Returns the files' names. */
    List<String> joinRows(Set<Run> runs, Path folder) throws IOException {
        var names = new ArrayList<String>();
        for (var kind : files().entrySet()) {
            if (kind.getKey().endsWith(".csv")) {
                kind.getValue().keySet().retainAll(runs);
                if (!kind.getValue().isEmpty()) {
                    names.add(kind.getKey());
                    join(kind.getValue().values(), folder.resolve(kind.getKey()));
                }
            }
        }
        return names;
    }

    /** Deletes the files of all other runs, and the folder if nothing is left in it. */
    void keepOnly(Set<Run> runs) throws IOException {
        for (SortedMap<Run, Path> kind : files().values()) {
            for (var file : kind.entrySet()) {
                if (!runs.contains(file.getKey())) {
                    Files.delete(file.getValue());
                }
            }
        }
        try {
            if (Files.isDirectory(dir)) {
                Files.delete(dir);
            }
        } catch (DirectoryNotEmptyException kept) {
            // It holds the runs that stay, or files that are not ours.
        }
    }

    private static void join(Collection<Path> parts, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            boolean first = true;
            for (Path part : parts) {
                try (var in = new BufferedInputStream(Files.newInputStream(part))) {
                    for (int next = 0; !first && next != '\n' && next != -1; ) {
                        next = in.read();
                    }
                    in.transferTo(out);
                }
                first = false;
            }
        }
    }

    /** By what follows the run in a file's name. */
    private SortedMap<String, SortedMap<Run, Path>> files() throws IOException {
        var files = new TreeMap<String, SortedMap<Run, Path>>();
        if (Files.isDirectory(dir)) {
            try (var all = Files.newDirectoryStream(dir)) {
                for (Path file : all) {
                    Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
                    if (name.matches()) {
                        files.computeIfAbsent(name.group(3), unused -> new TreeMap<>())
                                .put(new Run(Integer.parseInt(name.group(1)), Integer.parseInt(name.group(2))), file);
                    }
                }
            }
        }
        return files;
    }
}
