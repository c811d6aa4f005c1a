package org.mixloom.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarFile;
import org.bouncycastle.util.Pack;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyOnceTest {
    private static final String ENTRY = "org/bouncycastle/util/Pack.class";

    private Path jar;

    @BeforeEach
    void copyTheSignedLibrary(@TempDir Path dir) throws Exception {
        jar = Files.copy(
                Path.of(Pack.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()),
                dir.resolve("bc.jar"));
    }

    @Test
    void keepsTheClassesWithoutTheSignature() throws IOException {
        VerifyOnce.replace(jar);
        // The class path gives this JDK's version of a class.
        try (var copy = new JarFile(jar.toFile(), true, JarFile.OPEN_READ, Runtime.version())) {
            assertThat(copy.getInputStream(copy.getEntry(ENTRY)))
                    .hasSameContentAs(Pack.class.getResourceAsStream("/" + ENTRY));
            assertThat(copy.stream()).noneMatch(entry -> entry.getName().endsWith(".SF"));
            assertThat(copy.isMultiRelease()).isTrue();
        }
    }

    @Test
    void refusesAChangedClass() throws IOException {
        try (var zip = FileSystems.newFileSystem(jar)) {
            Files.writeString(zip.getPath(ENTRY), "changed");
        }
        assertThatThrownBy(() -> VerifyOnce.replace(jar))
                .isInstanceOf(SecurityException.class)
                .hasMessageContaining(ENTRY);
    }
}
