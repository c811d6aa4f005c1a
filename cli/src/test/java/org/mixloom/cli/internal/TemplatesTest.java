package org.mixloom.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mixloom.api.Kind;
import org.mixloom.api.Plugin;
import org.mixloom.api.socket.Destination;
import org.mixloom.cli.internal.plugin.PluginProject;
import org.mixloom.embed.EmbeddedClient;
import org.mixloom.embed.EmbeddedMix;
import org.mixloom.embed.NodeOptions;

/** {@code ArchiveIT} builds every generated project with Maven. This runs the generated service in a deployed mix. */
class TemplatesTest {
    @TempDir
    Path dir;

    @Test
    void theGeneratedServiceKeepsANoteAcrossARestartOfItsMix() throws Exception {
        try (var loader = compile(Kind.SERVICE, "notes");
                var network = Networks.start("mixes = 1")) {
            var plugin = (Plugin<?>)
                    loader.loadClass("org.example.Notes").getConstructor().newInstance();
            network.stop("client");
            network.stop("mix-1");
            NodeOptions options =
                    NodeOptions.of(network.file("mix-1")).withPlugin(plugin).withSetting("notes.enabled=true");
            var answers = new ArrayList<String>();
            for (String note : List.of("first", "second")) {
                try (var mix = EmbeddedMix.start(options, ports -> {});
                        var client = EmbeddedClient.start(network.file("client"));
                        var socket = client.sockets().connect(Destination.of(mix.id(), 17))) {
                    socket.setTimeout(Duration.ofSeconds(Background.PATIENCE_SECONDS));
                    socket.output().write(note.getBytes(UTF_8));
                    socket.shutdownOutput();
                    answers.add(new String(socket.input().readAllBytes(), UTF_8));
                }
            }
            assertThat(answers).containsExactly("", "first");
        }
    }

    private URLClassLoader compile(Kind kind, String name) throws IOException {
        Path repository = dir.resolve("repository");
        Files.createDirectories(repository.resolve("org/mixloom/mixloom-api/1"));
        var project = new PluginProject(kind, name, repository);
        project.write(dir.resolve(name));
        String source = dir.resolve(name).resolve(project.source()).toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", dir.toString(), source))
                .isZero();
        return new URLClassLoader(new URL[] {dir.toUri().toURL()}, getClass().getClassLoader());
    }
}
