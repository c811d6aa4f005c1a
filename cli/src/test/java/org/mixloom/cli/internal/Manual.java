package org.mixloom.cli.internal;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;

/** The code on the pages of the manual. */
final class Manual {
    private Manual() {}

    /** The first fenced block of the page that holds the text. */
    static String block(String page, String holding) throws IOException {
        return Pattern.compile("(?s)```\\w+\n(.*?)```")
                .matcher(Files.readString(Outcome.HOME.resolve("docs").resolve(page)))
                .results()
                .map(match -> match.group(1))
                .filter(code -> code.contains(holding))
                .findFirst()
                .orElseThrow();
    }

    static Class<?> compile(String page, String name, Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve(name + ".java"), block(page, "class " + name));
        if (ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                source.toString())
                != 0) {
            throw new AssertionError(name + " in " + page + " does not compile");
        }
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, Manual.class.getClassLoader()).loadClass(name);
    }
}
