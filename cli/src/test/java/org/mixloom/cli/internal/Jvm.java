package org.mixloom.cli.internal;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How a test starts another JVM. */
public final class Jvm {
    /** For a process that lives for seconds, and runs only what this build has compiled or fetched. */
    static final List<String> QUICK_START = List.of(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:MetaspaceSize=128m",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote");

    private Jvm() {}

    /** The start of a command line, to which the caller adds a class path and a class. */
    public static List<String> java(String... options) {
        var line = new ArrayList<String>();
        line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        line.addAll(QUICK_START);
        line.add("--enable-native-access=ALL-UNNAMED");
        line.addAll(List.of(options));
        return line;
    }

    /** The start of a command line of Mixloom, to which the caller adds the arguments. */
    public static List<String> mixloom(String... options) {
        List<String> line = java(options);
        line.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        return line;
    }
}
