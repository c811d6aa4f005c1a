package org.mixloom.core.internal.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigIncluderClasspath;
import com.typesafe.config.ConfigIncluderFile;
import com.typesafe.config.ConfigIncluderURL;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigOriginFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigResolveOptions;
import com.typesafe.config.ConfigResolver;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigValue;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads HOCON that can reach other local files and nothing else: no URL, class path, environment or property. */
public final class SettingsFile {
    /** Three times what the admissions and cascades of 1,000 mixes take. */
    public static final int MAX_BYTES = 512 << 10;

    private static final int MAX_INCLUDE_DEPTH = 16;
    private static final int MAX_NESTING = 32;
    private static final Pattern EMPTY_VALUE =
            Pattern.compile("(?m)^\\h*+([\\w.-]++)\\h*+=(?:\\s|#.*+)*+(?:[\\w.-]++\\h*+[={]|}|\\z)");

    private SettingsFile() {}

    /** The file's resolved content. Every value knows its file and line. */
    public static Config read(Path file) {
        return read(file, 0, new Expansion()).toConfig();
    }

    /** Reads text as if it were a file named {@code settings} in the working directory. */
    public static Config parse(String text) {
        return parse(text, Path.of("settings"), 0, new Expansion()).toConfig();
    }

    /** "file:line", or whatever else the value came from. */
    static String place(ConfigOrigin origin) {
        String name = origin.withLineNumber(-1).description();
        return origin.filename() != null && origin.lineNumber() > 0 ? name + ":" + origin.lineNumber() : name;
    }

    /** Parses and resolves, throwing the library's exceptions. Includes are relative to {@code file}. */
    static Config resolve(String text, Path file, int depth, Expansion expansion) {
        var options = ConfigParseOptions.defaults()
                .setSyntax(ConfigSyntax.CONF)
                .setOriginDescription(file.toString())
                .setIncluder(new LocalFiles(file, depth, expansion));
        try {
            Config parsed = ConfigFactory.parseString(text, options);
            if (parsed.isResolved()) {
                return parsed;
            }
            expansion.substitute(parsed.root(), file);
            // The first pass lets the library report a missing key as such.
            parsed.resolve(ConfigResolveOptions.noSystem());
            return parsed.resolve(ConfigResolveOptions.noSystem().appendResolver(new NoEnvironment(file)));
        } catch (StackOverflowError e) {
            // The library is recursive and has no bound of its own.
            throw new SettingsException(file + ": blocks and lists nest more than " + MAX_NESTING
                    + " deep, or one key is added to too often");
        }
    }

    private static ConfigObject read(Path file, int depth, Expansion expansion) {
        byte[] bytes = bytes(file);
        expansion.read(file, bytes.length);
        return parse(decode(bytes, file), file, depth, expansion);
    }

    /** A small file that a person may have edited, without a byte order mark and with plain line ends. */
    public static String text(Path file) {
        return decode(bytes(file), file).replaceFirst("^\\uFEFF", "").replaceAll("\\r\\n?", "\n");
    }

    private static byte[] bytes(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw tooLarge(file.toString());
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new SettingsException(file + ": no such file");
        } catch (AccessDeniedException e) {
            throw new SettingsException(file + ": no permission to read it");
        } catch (IOException e) {
            throw new SettingsException(file + ": cannot be read: " + e.getMessage());
        }
    }

    private static String decode(byte[] bytes, Path file) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new SettingsException(file + ": is not UTF-8 text. Save it with the encoding UTF-8.");
        }
    }

    private static ConfigObject parse(String written, Path file, int depth, Expansion expansion) {
        // HOCON ends a line only at a line feed, so a comment would swallow a whole file that has only carriage
        // returns.
        String text = written.lines().collect(Collectors.joining("\n"));
        try {
            ConfigOrigin origin = ConfigOriginFactory.newFile(file.toString());
            var root =
                    (ConfigObject) locate(resolve(text, file, depth, expansion).root(), origin);
            return Overlay.dropDisinherited(root).withOrigin(origin);
        } catch (ConfigException e) {
            // A file's name does not choose its syntax here, so that advice would not help.
            String problem = String.valueOf(e.getMessage())
                    .replace(", or you may be able to rename the file .properties rather than .conf", "");
            int line = e.origin() == null ? -1 : e.origin().lineNumber();
            if (e.origin() != null) {
                problem = problem.replace(e.origin().description() + ": ", "");
            }
            if (e instanceof ConfigException.UnresolvedSubstitution) {
                problem += ". Only keys of the same file can be substituted, not the environment.";
            } else {
                refuseEmptyValue(text, file);
            }
            throw new SettingsException(file + (line > 0 ? ":" + line : "") + ": " + problem);
        }
    }

    /** HOCON takes the next line for a missing value, and then blames that line. */
    private static void refuseEmptyValue(String text, Path file) {
        var empty = EMPTY_VALUE.matcher(text);
        if (empty.find()) {
            long line = text.substring(0, empty.end(1)).lines().count();
            throw new SettingsException(file + ":" + line + ": " + empty.group(1) + " has no value");
        }
    }

    /** Gives values their file, which the library leaves out for text that it did not read itself. */
    public static ConfigValue locate(ConfigValue value, ConfigOrigin source) {
        return locate(value, source, 0);
    }

    public static SettingsException tooLarge(String source) {
        return new SettingsException(
                source + ": is larger than " + (MAX_BYTES >> 10) + " KiB, the most that settings may take");
    }

    private static SettingsException tooDeep(String source) {
        return new SettingsException(source + ": blocks and lists nest more than " + MAX_NESTING + " deep");
    }

    private static ConfigValue locate(ConfigValue value, ConfigOrigin source, int nesting) {
        if (nesting > MAX_NESTING) {
            throw tooDeep(place(source));
        }
        ConfigValue located = Overlay.mapChildren(value, inner -> locate(inner, source, nesting + 1));
        ConfigOrigin own = value.origin().filename() != null
                ? value.origin()
                : source.withLineNumber(value.origin().lineNumber());
        Object text = value instanceof ConfigObject block
                ? block.keySet()
                : value instanceof ConfigList ? "" : value.unwrapped();
        if (String.valueOf(text).codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw new SettingsException(place(own)
                    + ": an escape from \\ud800 to \\udfff is half of a character, and lacks its other half");
        }
        return located.withOrigin(own);
    }

    /** An optional substitution of a variable would otherwise vanish in silence. No key has a capital letter. */
    private record NoEnvironment(Path file) implements ConfigResolver {
        @Override
        public @Nullable ConfigValue lookup(String path) {
            if (!path.equals(path.toLowerCase(Locale.ROOT))) {
                throw new SettingsException(
                        file + ": ${?" + path + "} is refused, since settings never read the environment. Use --set.");
            }
            return null;
        }

        @Override
        public ConfigResolver withFallback(ConfigResolver fallback) {
            return this;
        }
    }

    private record LocalFiles(Path file, int depth, Expansion expansion)
            implements ConfigIncluder, ConfigIncluderFile, ConfigIncluderURL, ConfigIncluderClasspath {
        @Override
        public ConfigIncluder withFallback(ConfigIncluder fallback) {
            return this;
        }

        @Override
        public ConfigObject include(ConfigIncludeContext context, String name) {
            if (name.matches("(?s)\\p{Alpha}[\\w+.-]+:.*|.*\\p{Cc}.*")) {
                throw refuse("\"" + name + "\"");
            }
            if (depth >= MAX_INCLUDE_DEPTH) {
                throw new SettingsException(file + ": includes itself, or includes nest too deeply");
            }
            Path included = file.resolveSibling(name);
            if (!Files.exists(included)) {
                throw new SettingsException(file + ": includes " + included + ", but there is no such file");
            }
            return Overlay.markInherited(read(included, depth + 1, expansion));
        }

        @Override
        public ConfigObject includeFile(ConfigIncludeContext context, File name) {
            return include(context, name.getPath());
        }

        @Override
        public ConfigObject includeURL(ConfigIncludeContext context, URL url) {
            throw refuse("url(\"" + url + "\")");
        }

        @Override
        public ConfigObject includeResources(ConfigIncludeContext context, String name) {
            throw refuse("classpath(\"" + name + "\")");
        }

        private SettingsException refuse(String what) {
            return new SettingsException(file + ": include " + what + " is refused. Only local files can be included.");
        }
    }
}
