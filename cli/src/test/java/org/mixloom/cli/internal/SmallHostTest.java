package org.mixloom.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallHostTest {
    @TempDir
    Path dir;

    @Test
    void budgetsFollowTheHeap() throws Exception {
        try (var demo = Background.inJvm(
                dir, List.of("-Xmx64m"), "demo", "--socks-port=0", "--set=mixes=1", "--set=strategy=timed-batch")) {
            assertThat(Loopback.echoesThrough(demo.socksAddress())).isTrue();
            assertThat(demo.err.toString())
                    .contains(
                            "memory-budget is lowered to 15MiB",
                            "memory-budget is lowered to 24MiB",
                            "strategy-memory is lowered to 3MiB")
                    .containsPattern("replay-capacity is lowered to 24\\d{4}, .* JAVA_OPTS=-Xmx79\\dm");
        }
    }

    @Test
    void aFullDiskIsNamed() throws Exception {
        List<String> alone = List.of(
                "unshare", "-rm", "sh", "-c", "mount -t tmpfs -o size=4k full \"$0\" && exec \"$@\"", dir.toString());
        var probe = new ProcessBuilder("sh", "-c", "unshare -rm mount -t tmpfs full \"$0\"", dir.toString());
        assumeTrue(probe.start().waitFor() == 0, "it needs a mount namespace");
        assertThat(errorOf(alone, "new-plugin", "strategy", "mine", dir + "/mine"))
                .contains("the disk that holds " + dir + "/mine is full");
    }

    /** A limit on the size of files fails a write as a full disk does, with an exception that names no file. */
    @Test
    void aFileThatCannotBeWrittenIsNamed() throws Exception {
        assertThat(errorOf(List.of("sh", "-c", "ulimit -f 0 && exec \"$@\"", "sh"), "keygen", dir.toString()))
                .contains(dir.resolve("data/identity.json") + " cannot be written");
    }

    private static String errorOf(List<String> wrapper, String... args) throws Exception {
        var line = new ArrayList<>(wrapper);
        line.addAll(Jvm.mixloom("-XX:-UsePerfData"));
        line.addAll(List.of(args));
        Process command = new ProcessBuilder(line).start();
        String error = new String(command.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(command.waitFor()).as(error).isOne();
        return error;
    }
}
