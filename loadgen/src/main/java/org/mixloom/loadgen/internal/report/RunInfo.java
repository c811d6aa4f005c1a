package org.mixloom.loadgen.internal.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.mixloom.api.Plugin;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.SettingsException;

/**
 * What a run's settings do not say of it. Saved as {@code run.json}.
 *
 * @param mode such as "simulated" or "real"
 * @param plugins the version of each plug-in, by its kind and name
 * @param notes sentences for the report
 */
public record RunInfo(
        int format, long seed, String mode, String hardware, Map<String, String> plugins, List<String> notes) {
    static final String FILE = "run.json";

    private static final int FORMAT = 1;
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(
                    DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    /** A run on this machine with these plug-ins. Plug-ins and notes may repeat. */
    public static RunInfo of(long seed, String mode, Collection<? extends Plugin<?>> used, Collection<String> notes) {
        return new RunInfo(
                FORMAT,
                seed,
                mode,
                thisMachine(),
                versions(used),
                notes.stream().distinct().toList());
    }

    public static RunInfo read(Path dir) {
        Path file = dir.resolve(FILE);
        try {
            JsonNode tree = JSON.readTree(RunFolder.text(file));
            if (tree.path("format").asInt() != FORMAT) {
                throw new SettingsException(file + " is not in format " + FORMAT + ", the one that this Mixloom reads");
            }
            return JSON.treeToValue(tree, RunInfo.class);
        } catch (JsonProcessingException e) {
            throw new SettingsException(file + " cannot be read: " + e.getOriginalMessage());
        }
    }

    /**
     * For a rerun: a sentence for each plug-in whose version is not the one that ran before. Empty unless the experiment
     * file is the {@code experiment.conf} of an earlier run's folder.
     */
    public static List<String> changedSince(Path experiment, Collection<? extends Plugin<?>> used) {
        Path dir = experiment.toAbsolutePath().resolveSibling("");
        if (!experiment.endsWith(RunFolder.EXPERIMENT) || !Files.exists(dir.resolve(FILE))) {
            return List.of();
        }
        Map<String, String> before = read(dir).plugins();
        return versions(used).entrySet().stream()
                .filter(now ->
                        !before.getOrDefault(now.getKey(), now.getValue()).equals(now.getValue()))
                .map(now -> "The " + now.getKey() + " plug-in has version " + now.getValue()
                        + ", but the first run had " + before.get(now.getKey()) + ", so results may differ.")
                .toList();
    }

    public void write(Path dir) throws IOException {
        Files.writeString(
                dir.resolve(FILE), JSON.writerWithDefaultPrettyPrinter().writeValueAsString(this) + "\n");
    }

    private static Map<String, String> versions(Collection<? extends Plugin<?>> used) {
        var versions = new TreeMap<String, String>();
        for (Plugin<?> plugin : used) {
            versions.put(
                    Plugins.kindOf(plugin.getClass()).label() + " "
                            + plugin.info().name(),
                    plugin.info().version());
        }
        return versions;
    }

    private static String thisMachine() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return String.format(
                Locale.ROOT,
                "%d cores (%s), %.1f GiB, %s, Java %s",
                system.getAvailableProcessors(),
                system.getArch(),
                system.getTotalMemorySize() / (double) (1 << 30),
                system.getName(),
                System.getProperty("java.version"));
    }
}
