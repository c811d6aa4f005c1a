package org.mixloom.core.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsLimitsTest {
    @TempDir
    Path dir;

    @Test
    void theDensestFileOfTheLargestSizeIsReadAndALargerOneIsRefused() throws IOException {
        String largest = "a=[" + "0,".repeat(SettingsFile.MAX_BYTES / 2 - 2) + "]";
        Path file = Files.writeString(dir.resolve("large.conf"), largest);
        assertThat(SettingsFile.read(file).getList("a").size()).isEqualTo(SettingsFile.MAX_BYTES / 2 - 2);

        Files.writeString(file, largest + "\n");

        assertThatThrownBy(() -> SettingsFile.read(file)).hasMessageStartingWith(file + ": is larger than 512 KiB");
    }

    @ParameterizedTest
    @ValueSource(ints = {33, 20_000})
    void deepNestingIsRefusedWhereverSettingsComeFrom(int depth) {
        String lists = "[".repeat(depth) + "]".repeat(depth);

        assertThatThrownBy(() -> SettingsFile.parse("a = " + lists)).hasMessageContaining("nest more than 32 deep");
        assertThatThrownBy(() -> SettingsFile.parse("a.".repeat(Math.min(depth, 100)) + "a = 1"))
                .hasMessageContaining("nest more than 32 deep");
        assertThatThrownBy(() -> Overrides.parse(List.of("a=[" + lists + "]")))
                .hasMessageContaining("nest more than 32 deep");
        assertThatThrownBy(() -> NetworkJson.read("{\"a\":" + lists + "}", DeclaredPlugins.usual()))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("nest");
        assertThat(SettingsFile.parse("a.".repeat(31) + "a = 1").hasPath("a")).isTrue();
    }

    @Test
    void aDirectoryCannotBringLargerSettingsThanAFile() {
        String json = "{\"a\":[" + "{},".repeat(3_000_000) + "{}]}";

        assertThatThrownBy(() -> NetworkJson.read(json, DeclaredPlugins.usual()))
                .hasMessageContaining("larger than 512 KiB");
    }
}
