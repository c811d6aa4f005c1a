package org.mixloom.cli.internal;

import java.io.PrintWriter;
import java.io.Writer;
import org.slf4j.LoggerFactory;

/**
 * Run once by the launcher after a build. The classes that it loads go into the JVM's class-data archive, from which
 * every later command starts faster.
 */
public final class WarmUp {
    private WarmUp() {}

    /** Takes the path of a network file. */
    public static void main(String[] args) {
        var quiet = new PrintWriter(Writer.nullWriter());
        LoggerFactory.getILoggerFactory();
        Main.run(quiet, quiet, "plugins", "--json");
        Main.run(quiet, quiet, "check", "--resolved", args[0]);
        System.exit(0);
    }
}
