package org.mixloom.core.internal.settings;

import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.InvalidSettingException;
import org.mixloom.api.Kind;
import org.mixloom.api.Plugin;
import org.mixloom.core.internal.plugins.Plugins;

/** One run of the {@link Binder}. A method that returns null has noted a fault, and the run goes on to find the rest. */
final class Binding {
    /** Keys of the network that may also stand in its strategy block. */
    private static final List<String> STRATEGY_KEYS = List.of("keep-channel-order", "shared-pool", "strategy-memory");

    private record Fault(int line, String text) {}

    private final Plugins plugins;
    private final ConfigOrigin source;
    private final boolean inventRequired;
    private final List<Fault> faults = new ArrayList<>();

    Binding(Plugins plugins, ConfigOrigin source, boolean inventRequired) {
        this.plugins = plugins;
        this.source = source;
        this.inventRequired = inventRequired;
    }

    <R extends Record> R run(Class<R> type, ConfigObject root) {
        return run(type, root, "");
    }

    /** Faults name each key with the prefix before it. */
    <R extends Record> R run(Class<R> type, ConfigObject root, String prefix) {
        Object bound = block(type, root, prefix, "", List.of());
        if (bound == null || !faults.isEmpty()) {
            throw new SettingsException(faults.stream()
                    .sorted(Comparator.comparingInt(Fault::line))
                    .map(Fault::text)
                    .toList());
        }
        return type.cast(bound);
    }

    /** The value of a key that a file leaves out, unless it is required or names a plug-in. */
    static @Nullable Object defaultOf(Key key) {
        ConfigObject empty = ConfigFactory.empty().root();
        return new Binding(Plugins.of(), empty.origin(), false).component(key, empty, key.name());
    }

    static List<String> names(Class<?> type, Plugins plugins) {
        var names = new ArrayList<String>();
        for (Key key : Key.of(type)) {
            if (!key.inline()) {
                names.add(key.name());
            } else if (Key.raw(key.type()) == List.class) {
                names.addAll(plugins.names(kindOf(Key.argument(key.type()))));
            } else {
                names.addAll(names(Key.raw(key.type()), plugins));
            }
        }
        return names;
    }

    private static Kind kindOf(Type chosen) {
        return Plugins.kindOf(Key.raw(Key.argument(chosen)));
    }

    /** Binds a block in which {@code alsoValid} are the only keys beside the record's own. */
    private @Nullable Object block(
            Class<?> type, ConfigObject written, String prefix, String owner, List<String> alsoValid) {
        ConfigObject block = type == NetworkSettings.class ? hoistStrategyKeys(written) : written;
        var valid = new ArrayList<>(names(type, plugins));
        valid.addAll(alsoValid);
        if (Set.copyOf(valid).size() < valid.size()) {
            valid.stream()
                    .filter(name -> Collections.frequency(valid, name) > 1)
                    .forEach(name ->
                            fault(block, "a plug-in uses the name " + prefix + name + ", which is taken by a key"));
            return null;
        }
        for (String name : new TreeSet<>(block.keySet())) {
            if (!valid.contains(name)) {
                List<String> offered = valid.stream()
                        .filter(key -> !key.equals(Overlay.PLUGIN) || name.startsWith("p"))
                        .toList();
                fault(
                        block.getOrDefault(name, block),
                        "unknown key " + prefix + brief(name) + owner + "."
                                + (offered.isEmpty() ? " It has no settings." : Names.suggest(name, offered)));
            }
        }
        return record(type, block, prefix);
    }

    private static ConfigObject hoistStrategyKeys(ConfigObject network) {
        ConfigObject hoisted = network;
        for (String name : STRATEGY_KEYS) {
            if (hoisted.get("strategy") instanceof ConfigObject strategy && strategy.containsKey(name)) {
                hoisted = hoisted.withValue(name, strategy.get(name)).withValue("strategy", strategy.withoutKey(name));
            }
        }
        return hoisted;
    }

    private @Nullable Object record(Class<?> type, ConfigObject block, String prefix) {
        var values = new ArrayList<@Nullable Object>();
        for (Key key : Key.of(type)) {
            values.add(key.inline() ? inline(key.type(), block, prefix) : component(key, block, prefix + key.name()));
        }
        if (values.contains(null)) {
            return null;
        }
        try {
            return Key.construct(type, values);
        } catch (InvalidSettingException e) {
            ConfigValue place = block;
            for (String step : e.key().split("\\.")) {
                place = place instanceof ConfigObject outer ? outer.getOrDefault(step, outer) : place;
            }
            return fault(place, prefix + e.key() + " " + e.getMessage());
        } catch (RuntimeException e) {
            return fault(
                    block,
                    (prefix.isEmpty() ? "" : StringUtils.chop(prefix) + ": ")
                            + Objects.requireNonNullElse(e.getMessage(), e));
        }
    }

    private @Nullable Object inline(Type type, ConfigObject block, String prefix) {
        if (Key.raw(type) != List.class) {
            return record(Key.raw(type), block, prefix);
        }
        var all = new ArrayList<Object>();
        for (Plugin<?> plugin : plugins.all(kindOf(Key.argument(type)))) {
            String name = plugin.info().name();
            ConfigValue given = asBlock(given(block, name), plugin.info().settings());
            // One that cannot do without settings is left out, rather than breaking every file that ignores it.
            Binding binding = given == null ? new Binding(plugins, source, false) : this;
            Object settings = binding.nested(
                    plugin.info().settings(), given == null ? Overlay.emptyAt(block) : given, prefix + name);
            if (settings instanceof Record bound) {
                all.add(new Chosen<Plugin<?>>(plugin, bound));
            }
        }
        return List.copyOf(all);
    }

    /** Where a plug-in's only key is a list, that list may stand for its block. A bare item is then told that it lacks brackets. */
    private static @Nullable ConfigValue asBlock(@Nullable ConfigValue given, Class<?> settings) {
        List<Key> keys = Key.of(settings);
        if (given == null || keys.size() != 1 || Key.raw(keys.get(0).type()) != List.class) {
            return given;
        }
        Key only = keys.get(0);
        Class<?> item = Key.raw(Key.argument(only.type()));
        boolean bareItem = given instanceof ConfigObject block
                && !block.containsKey(only.name())
                && Key.isBlock(item)
                && Key.of(item).stream().map(Key::name).anyMatch(block::containsKey);
        return given instanceof ConfigList || bareItem
                ? given.atKey(only.name()).root()
                : given;
    }

    private @Nullable Object component(Key key, ConfigObject block, String path) {
        ConfigValue given = given(block, key.name());
        Class<?> raw = Key.raw(key.type());
        if (given != null) {
            return value(key, key.type(), given, path);
        } else if (!key.fallback().isEmpty()) {
            return value(key, key.type(), asDefault(key.fallback(), path), path);
        } else if (raw == Optional.class) {
            return Optional.empty();
        } else if (raw == List.class) {
            return List.of();
        } else if (Key.isBlock(raw)) {
            return nested(raw, Overlay.emptyAt(block), path);
        } else if (inventRequired) {
            String sample =
                    key.min().isEmpty() ? Scalar.of(raw).map(Scalar::sample).orElse("") : key.min();
            return value(key, key.type(), asDefault(sample, path), path);
        }
        return fault(block, (path + " is required. " + key.doc()).strip());
    }

    private static @Nullable ConfigValue given(ConfigObject block, String name) {
        ConfigValue value = block.get(name);
        return value == null || value.valueType() == ConfigValueType.NULL ? null : value;
    }

    private static ConfigValue asDefault(String text, String path) {
        return Overrides.value(text, Origin.DEFAULT.called("the default of " + path));
    }

    private @Nullable Object value(Key key, Type type, ConfigValue value, String path) {
        Class<?> raw = Key.raw(type);
        if (raw == Optional.class) {
            Object present = value(key, Key.argument(type), value, path);
            return present == null ? null : Optional.of(present);
        } else if (raw == List.class) {
            return list(key, Key.argument(type), value, path);
        } else if (raw == Chosen.class) {
            return chosen(key, kindOf(type), value, path);
        } else if (raw == LocalKeys.class) {
            return localKeys(value, path);
        } else if (Key.isBlock(raw)) {
            return nested(raw, value, path);
        }
        Optional<Scalar> scalar = Scalar.of(raw);
        return scalar.isPresent()
                ? scalar(key, scalar.get(), value, path)
                : fault(value, path + " has the type " + type.getTypeName() + ", which settings cannot hold");
    }

    private @Nullable Object nested(Class<?> type, ConfigValue value, String path) {
        return value instanceof ConfigObject block
                ? block(type, block, path + ".", "", List.of())
                : wrong(
                        value,
                        path,
                        "a block in braces, with keys such as "
                                + String.join(
                                        ", ",
                                        names(type, plugins).stream().limit(3).toList()));
    }

    private @Nullable Object list(Key key, Type itemType, ConfigValue value, String path) {
        // On a command line, one item needs no brackets.
        if (!(value instanceof ConfigList) && !Origin.COMMAND_LINE.gave(value)) {
            return wrong(value, path, "a list in square brackets");
        }
        List<ConfigValue> items = value instanceof ConfigList list ? list : List.of(value);
        var values = new ArrayList<@Nullable Object>();
        for (ConfigValue item : items) {
            values.add(value(key, itemType, item, path + "[" + (values.size() + 1) + "]"));
        }
        return values.contains(null) ? null : List.copyOf(values);
    }

    private @Nullable Object chosen(Key key, Kind kind, ConfigValue value, String path) {
        ConfigObject block = Overlay.asBlock(value);
        ConfigValue named = given(block, Overlay.PLUGIN);
        if (named == null && key.fallback().isEmpty()) {
            return fault(block, path + ".plugin is required. Installed: " + installed(kind) + ".");
        } else if (named == null && replacedAName(block)) {
            return fault(
                    block,
                    path + " is given both as a name and as a block. Write the name in the block, as plugin = NAME.");
        }
        ConfigValue name = named != null ? named : asDefault(key.fallback(), path);
        if (!(name.unwrapped() instanceof String text)) {
            return wrong(name, path, "the name of a plug-in, or a block with plugin = NAME");
        }
        Optional<Plugin<?>> plugin = plugins.find(kind, text);
        if (plugin.isEmpty()) {
            return fault(
                    name,
                    path + " names the " + kind.label() + " plug-in " + brief(text) + ", which is not installed."
                            + Names.suggest(text, plugins.names(kind)) + " Installed: " + installed(kind) + ".");
        }
        var alsoValid = new ArrayList<>(List.of(Overlay.PLUGIN));
        if (key.component().getDeclaringRecord() == NetworkSettings.class && kind == Kind.STRATEGY) {
            alsoValid.addAll(STRATEGY_KEYS);
        }
        Object settings = block(plugin.get().info().settings(), block, path + ".", " for " + text, alsoValid);
        return settings == null ? null : new Chosen<Plugin<?>>(plugin.get(), (Record) settings);
    }

    /**
     * HOCON lets {@code a.b = 1} wipe out an earlier {@code a = name}. The only trace is that such a block takes nothing
     * from a fallback, not even the name that it lacks.
     */
    private static boolean replacedAName(ConfigObject block) {
        return !block.withoutKey(Overlay.PLUGIN)
                .withFallback(block.atKey(Overlay.PLUGIN))
                .containsKey(Overlay.PLUGIN);
    }

    /** The network's transport is not known yet, so each value must suit one of the installed ones. */
    private @Nullable Object localKeys(ConfigValue value, String path) {
        if (!(value instanceof ConfigObject block)) {
            return wrong(value, path, "a block in braces, with keys such as threads");
        }
        var owners = new TreeMap<String, List<Plugin<?>>>();
        for (Plugin<?> plugin : plugins.all(Kind.TRANSPORT)) {
            LocalKeys.of(plugin)
                    .forEach(key -> owners.computeIfAbsent(key, unused -> new ArrayList<>())
                            .add(plugin));
        }
        for (var entry : block.toConfig().entrySet()) {
            if (!owners.containsKey(entry.getKey())) {
                fault(
                        entry.getValue(),
                        path + "." + brief(entry.getKey()) + " is no key that one node may set for itself. Those are: "
                                + String.join(", ", owners.keySet()) + ".");
                continue;
            }
            var refusals = new ArrayList<List<Fault>>();
            for (Plugin<?> plugin : owners.get(entry.getKey())) {
                var trial = new Binding(plugins, source, true);
                trial.nested(
                        plugin.info().settings(),
                        entry.getValue().atPath(entry.getKey()).root(),
                        path);
                refusals.add(trial.faults);
            }
            if (refusals.stream().noneMatch(List::isEmpty)) {
                faults.addAll(refusals.get(0));
            }
        }
        return new LocalKeys(block.toConfig());
    }

    private String installed(Kind kind) {
        return plugins.names(kind).isEmpty() ? "none" : String.join(", ", plugins.names(kind));
    }

    private @Nullable Object scalar(Key key, Scalar scalar, ConfigValue value, String path) {
        Object parsed = text(value).flatMap(scalar::parse).orElse(null);
        if (parsed == null) {
            return wrong(value, path, scalar.expected());
        } else if (compare(parsed, scalar, key.min()) < 0 || compare(parsed, scalar, key.max()) > 0) {
            return wrong(value, path, KeyDoc.range(key));
        } else if (parsed instanceof Path relative) {
            String file = (Origin.DEFAULT.gave(value) ? source : value.origin()).filename();
            return (file == null ? relative : Path.of(file).resolveSibling(relative))
                    .toAbsolutePath()
                    .normalize();
        }
        return parsed;
    }

    /** Compares with a limit; zero if there is none. */
    private static int compare(Object value, Scalar scalar, String limit) {
        return limit.isEmpty()
                ? 0
                : scalar.parse(limit)
                        .flatMap(Scalar::magnitude)
                        .flatMap(bound -> Scalar.magnitude(value).map(size -> size.compareTo(bound)))
                        .orElseThrow(() -> new SettingsException("a settings record has the limit " + limit
                                + ", which does not fit its type, " + scalar.label()));
    }

    /** A single value as it was written. */
    private static Optional<String> text(ConfigValue value) {
        return switch (value.valueType()) {
            case STRING, NUMBER, BOOLEAN -> Optional.of(value.atKey("v").getString("v"));
            case OBJECT, LIST, NULL -> Optional.empty();
        };
    }

    private static String brief(String text) {
        return StringUtils.abbreviate(text, 80);
    }

    private @Nullable Object wrong(ConfigValue value, String path, String expected) {
        String found = text(value)
                .map(text -> Resolved.isSecret(path) ? Resolved.HIDDEN : "'" + brief(text) + "'")
                .orElse(value instanceof ConfigObject ? "a block" : value instanceof ConfigList ? "a list" : "null");
        return fault(value, path + " must be " + expected + ", not " + found);
    }

    private @Nullable Object fault(ConfigValue place, String problem) {
        faults.add(new Fault(place.origin().lineNumber(), SettingsFile.place(place.origin()) + ": " + problem));
        return null;
    }
}
