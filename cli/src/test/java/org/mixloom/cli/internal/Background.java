package org.mixloom.cli.internal;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.mixloom.api.HostPort;

/** A command on a thread of this JVM, or in a JVM of its own. */
public final class Background implements AutoCloseable {
    public static final int PATIENCE_SECONDS = 90;

    public final StringWriter out = new StringWriter();
    public final StringWriter err = new StringWriter();
    private final CompletableFuture<Integer> status = new CompletableFuture<>();
    private Thread thread;
    private Process process;

    private Background() {}

    public static Background here(Object... args) {
        var command = new Background();
        command.thread = new Thread(() -> command.status.complete(
                Main.run(new PrintWriter(command.out, true), new PrintWriter(command.err, true), strings(args))));
        command.thread.start();
        return command;
    }

    public static Background inJvm(Path temporary, Object... args) throws IOException {
        return inJvm(temporary, List.of(), args);
    }

    public static Background inJvm(Path temporary, List<String> options, Object... args) throws IOException {
        List<String> line = Jvm.mixloom("-Xmx123m", "-Djava.io.tmpdir=" + temporary);
        line.addAll(line.indexOf("-cp"), options);
        line.addAll(List.of(strings(args)));
        var command = new Background();
        command.process = new ProcessBuilder(line).start();
        CompletableFuture.allOf(
                        copy(command.process.inputReader(), command.out),
                        copy(command.process.errorReader(), command.err))
                .thenCompose(done -> command.process.onExit())
                .thenAccept(ended -> command.status.complete(ended.exitValue()));
        return command;
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public int status() throws Exception {
        return status.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    public Background awaitOutput(String text) {
        eventually(() -> out.toString().contains(text) || status.isDone());
        if (!out.toString().contains(text)) {
            throw new AssertionError("ended with " + status.join() + ":\n" + out + err);
        }
        return this;
    }

    public List<String> readyLines() {
        return out.toString().lines().filter(line -> line.contains("ready")).toList();
    }

    public HostPort socksAddress() {
        awaitOutput("ready");
        return HostPort.parse(Pattern.compile("SOCKS5 proxy on ([\\d.:]+)")
                .matcher(readyLines().get(0))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }

    public static void eventually(java.util.concurrent.Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(PATIENCE_SECONDS))
                .pollInterval(Duration.ofMillis(20))
                .until(condition);
    }

    @Override
    public void close() {
        if (process != null) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        } else {
            thread.interrupt();
            status.join();
        }
    }

    private static CompletableFuture<Void> copy(java.io.BufferedReader from, StringWriter to) {
        return CompletableFuture.runAsync(
                () -> from.lines().forEach(line -> to.write(line + "\n")), task -> new Thread(task).start());
    }

    private static String[] strings(Object... args) {
        return Arrays.stream(args).map(Object::toString).toArray(String[]::new);
    }
}
