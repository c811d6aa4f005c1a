package org.mixloom.infoservice.internal;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fresh fixture. */
abstract class OnLoopback {
    Fixture net;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        net = new Fixture(folder);
    }

    @AfterEach
    void close() throws IOException {
        net.close();
    }
}
