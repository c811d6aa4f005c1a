package org.mixloom.loadgen.internal.experiment;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigUtil;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.mixloom.api.Plugin;
import org.mixloom.core.internal.matching.Matcher;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.NodeSettings;
import org.mixloom.core.internal.settings.Overrides;
import org.mixloom.core.internal.settings.Resolved;
import org.mixloom.core.internal.settings.SettingsException;
import org.mixloom.loadgen.internal.folder.Manifest;
import org.mixloom.loadgen.internal.folder.RunInfo;

/** A checked experiment: all its points, and the text that repeats it. */
public final class Plan {
    private static final String SOCKETS = "network.sockets";
    /** The block that only {@code mixloom tune} reads. */
    public static final String TUNE = "tune";

    private final Plugins plugins;
    private final Experiment base;
    private final Config resolved;
    private final Sweep sweep;
    private final Derivation derivation;
    private final List<Point> points = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final PointBuilder builder;
    private int runs;

    /**
     * Checks every point, so that a long sweep does not fail half-way.
     *
     * @throws SettingsException with the faults of the first point that has any
     */
    public Plan(Config file, Overrides overrides, Plugins plugins) {
        this.plugins = plugins;
        builder = new PointBuilder(plugins);
        Config given = Patch.apply(file, overrides.config()).withoutPath(TUNE);
        sweep = Sweep.of(given, overrides.config());
        derivation = Derivation.of(given, overrides.config(), sweep);
        if (given.hasPath("mixes") && given.getAnyRef("mixes").toString().matches("\\d+")) {
            throw Sweep.fault(
                    given.getValue("mixes"),
                    "mixes is a list that describes particular mixes. For their number, set network.mixes");
        }
        base = bind(given.withoutPath(Sweep.KEY).withoutPath(Derivation.KEY));
        if (base.clientFile().isPresent() && given.hasPath("network")) {
            throw Sweep.fault(
                    given.getValue("network"),
                    "network cannot stand beside client-file, since a deployed network has its own settings");
        }
        if (given.hasPath("network.mixes")
                && given.getInt("network.mixes") != base.network().mixes()) {
            warnings.add("network.width overrules network.mixes, and makes "
                    + base.network().mixes() + " mixes.");
        }
        // Points start from the resolved settings, so that those, once saved, give the same points.
        Config all = ConfigFactory.parseMap(Resolved.tree(base), "the experiment");
        resolved = base.clientFile().isPresent()
                ? all.withoutPath("network")
                : given.hasPath(SOCKETS) ? all : all.withoutPath(SOCKETS);
        sweep.points().forEach(this::add);
        sweep.overruled(overrides.config())
                .forEach(key -> warnings.add("The sweep also sets " + key + ", and there overrules --set."));
    }

    /** Whether a file is an experiment, by a key that no network or node file has. */
    public static boolean describesExperiment(Config file, Plugins plugins) {
        var binder = new Binder(plugins);
        var own = new HashSet<>(binder.keysOf(Experiment.class));
        own.addAll(List.of(Sweep.KEY, Derivation.KEY, TUNE));
        own.removeAll(binder.keysOf(NodeSettings.class));
        own.removeAll(binder.keysOf(NetworkSettings.class));
        return !file.hasPath("role")
                && (file.root().keySet().stream().anyMatch(own::contains)
                        || file.root().get("network") instanceof Map);
    }

    /** The settings before the sweep changes any. */
    public Experiment base() {
        return base;
    }

    public List<Point> points() {
        return List.copyOf(points);
    }

    /** When the load of a point's repeat, from 1, starts. Empty for at once. */
    public Optional<Instant> startOf(Point point, int repeat) {
        Experiment own = point.experiment();
        return own.startAfter(own.slot().multipliedBy(repeat - 1L))
                .map(start -> start.plus(points.subList(0, point.number() - 1).stream()
                        .map(Point::experiment)
                        .map(earlier -> earlier.slot().multipliedBy(earlier.repeats()))
                        .reduce(Duration.ZERO, Duration::plus)));
    }

    /** The most repeats of all points. */
    public int runs() {
        return runs;
    }

    public List<String> warnings() {
        return Stream.concat(builder.warnings().stream(), warnings.stream()).toList();
    }

    /** The plug-ins that any point uses. */
    public List<Plugin<?>> used() {
        return points.stream()
                .flatMap(point -> point.plugins().stream())
                .distinct()
                .toList();
    }

    /** Warns of plug-ins that have changed, if the file is the one that an earlier run saved. */
    public void compareWithEarlierRun(Path file) {
        warnings.addAll(RunInfo.changedSince(file, used()));
    }

    /** An experiment file with every default filled in, which gives the same points. */
    public String text() {
        var format = ConfigRenderOptions.defaults()
                .setOriginComments(false)
                .setComments(false)
                .setJson(false);

        return resolved.root().render(format)
                + derivation.render()
                + sweep.render(file -> Files.exists(file)
                        && points.stream()
                                .anyMatch(point -> Resolved.hocon(point.experiment())
                                        .contains(ConfigUtil.quoteString(file.toString()))));
    }

    private Experiment bind(Config settings) {
        return new Binder(plugins).bind(Experiment.class, settings);
    }

    /** With the values that the settings imply, unless they are valid only once all keys have been derived. */
    private Config completed(Config settings) {
        try {
            return ConfigFactory.parseMap(Resolved.tree(bind(settings)));
        } catch (SettingsException e) {
            return settings;
        }
    }

    private void add(List<Sweep.Step> steps) {
        var labels = new LinkedHashMap<String, String>();
        steps.forEach(step -> labels.put(step.path(), step.label()));
        try {
            Config settings = resolved;
            for (Sweep.Step step : steps) {
                settings = Patch.apply(settings, step.changes());
            }
            settings = derivation.applyTo(settings, this::completed);
            Experiment experiment = bind(settings);
            if (experiment.network().width().isPresent() && sweep.sets("network.mixes")) {
                throw new SettingsException("network.mixes cannot be swept beside network.width, which decides it");
            }
            runs += experiment.mostRepeats();
            if (runs > Manifest.MAX_RUNS) {
                throw new SettingsException(
                        "the points and their repeats make more than " + Manifest.MAX_RUNS + " runs");
            }
            points.add(builder.build(points.size() + 1, labels, experiment, settings.hasPath(SOCKETS)));
        } catch (SettingsException e) {
            throw steps.isEmpty()
                    ? e
                    : new SettingsException(e.faults().stream()
                            .map(fault -> fault + " (in the sweep, at " + labels + ")")
                            .toList());
        }
    }

    /** Throws a {@link SettingsException} if a real run would use a plug-in that protects nothing, and is not allowed to. */
    public void checkInsecure() {
        for (Point point : points) {
            List<String> insecure = Matcher.insecureParts(point.network());
            if (!base.simulate() && !point.experiment().node().allowInsecure() && !insecure.isEmpty()) {
                throw new SettingsException(insecure.get(0)
                        + " protects nothing, so a real run needs node.allow-insecure = true. A simulation does not.");
            }
        }
    }
}
