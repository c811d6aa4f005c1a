package org.mixloom.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.mixloom.core.internal.matching.PluginDoc;
import org.mixloom.core.internal.settings.KeyDoc;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.NodeSettings;

/** Keeps docs/reference/limits.md true. Its columns are what, value, setting, what happens past it, and test. */
class LimitsPageTest {
    private static final Pattern CODE = Pattern.compile("`([^`]+)`");

    @Test
    void eachValueIsItsSettingsDefault() throws IOException {
        var defaults = new HashMap<String, String>();
        Stream.concat(KeyDoc.of(NetworkSettings.class).stream(), KeyDoc.of(NodeSettings.class).stream())
                .forEach(key -> defaults.put(key.key(), key.fallback()));
        for (PluginDoc plugin : PluginDoc.all(Networks.PLUGINS)) {
            plugin.settings().forEach(key -> defaults.put(plugin.info().name() + "." + key.key(), key.fallback()));
        }

        assertThat(rows())
                .filteredOn(row -> !row[3].isBlank())
                .isNotEmpty()
                .allSatisfy(row -> assertThat(code(row[2]))
                        .as(row[1])
                        .isEqualTo(code(row[3]).stream().map(defaults::get).toList()));
    }

    @Test
    void eachTestExists() throws IOException {
        var sources = new ArrayList<Path>();
        String pom = Files.readString(Outcome.HOME.resolve("pom.xml"));
        for (var module :
                Pattern.compile("<module>(.*)</module>").matcher(pom).results().toList()) {
            Path folder = Outcome.HOME.resolve(module.group(1)).resolve("src");
            try (Stream<Path> files = Files.isDirectory(folder) ? Files.walk(folder) : Stream.empty()) {
                files.forEach(sources::add);
            }
        }

        assertThat(rows().stream().flatMap(row -> code(row[5]).stream()))
                .isNotEmpty()
                .allSatisfy(test -> {
                    String[] names = test.split("\\.");
                    assertThat(sources)
                            .filteredOn(file -> file.endsWith(names[0] + ".java"))
                            .as(test)
                            .anyMatch(file -> contentOf(file.toFile()).contains("void " + names[1]));
                });
    }

    private static List<String[]> rows() throws IOException {
        return Files.readAllLines(Outcome.HOME.resolve("docs/reference/limits.md")).stream()
                .filter(line -> line.startsWith("| ") && !line.startsWith("| What |"))
                .map(line -> line.split("\\|"))
                .toList();
    }

    private static List<String> code(String cell) {
        return CODE.matcher(cell).results().map(match -> match.group(1)).toList();
    }
}
