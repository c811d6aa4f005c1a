package org.mixloom.core.internal.plugins;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.jar.JarFile;
import org.mixloom.api.Plugin;

/** Opens the jars of plug-in directories, each in a class loader that sees only the JDK and the API. */
final class PluginJars {
    private PluginJars() {}

    static List<Path> in(List<Path> directories) {
        var jars = new LinkedHashMap<Path, Path>();
        for (Path directory : directories) {
            if (!Files.isDirectory(directory)) {
                throw new PluginException("the plug-in directory " + directory + " is not a directory");
            }
            try (var entries = Files.list(directory)) {
                entries.filter(PluginJars::holdsCode)
                        .sorted()
                        .forEach(jar -> jars.putIfAbsent(jar.toAbsolutePath().normalize(), jar));
            } catch (IOException e) {
                throw new PluginException("cannot list the plug-in directory " + directory + ": " + e, e);
            }
        }
        return List.copyOf(jars.values());
    }

    /** The loader is never closed, since a plug-in may load a class at any time. */
    static ClassLoader open(Path jar) {
        // A class loader passes over a broken jar in silence.
        try (var checked = new JarFile(jar.toFile())) {
            return new URLClassLoader(checked.getName(), new URL[] {jar.toUri().toURL()}, new ApiOnly());
        } catch (IOException e) {
            throw new PluginException(jar + " is not a readable jar: " + e.getMessage(), e);
        }
    }

    /** Leaves out hidden files, and what Maven puts beside a jar. */
    private static boolean holdsCode(Path file) {
        return file.getFileName().toString().matches("(?i)(?!\\.).*(?<!-sources|-javadoc)\\.jar");
    }

    private static final class ApiOnly extends ClassLoader {
        ApiOnly() {
            super("mixloom-api", getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!name.startsWith(Plugin.class.getPackageName() + ".")) {
                throw new ClassNotFoundException(name);
            }
            return Plugin.class.getClassLoader().loadClass(name);
        }
    }
}
