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
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.mixloom.api.Capability;
import org.mixloom.api.InvalidSettingException;
import org.mixloom.api.Plugin;
import org.mixloom.api.load.LoadPlugin;
import org.mixloom.api.load.Workload;
import org.mixloom.core.internal.matching.Matcher;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.Chosen;
import org.mixloom.core.internal.settings.Names;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.NodeSettings;
import org.mixloom.core.internal.settings.Overrides;
import org.mixloom.core.internal.settings.Resolved;
import org.mixloom.core.internal.settings.SettingsException;
import org.mixloom.loadgen.internal.model.Recording;
import org.mixloom.loadgen.internal.report.RunInfo;

/** A checked experiment: all its points, and the text that repeats it. */
public final class Plan {
    private static final String SOCKETS = "network.sockets";
    private static final int MAX_RUNS = 100_000;
    private static final Pattern ABOUT_STRATEGY = Pattern.compile("strategy (\\S+) (may .*)");

    private final Plugins plugins;
    private final Experiment base;
    private final Config resolved;
    private final Sweep sweep;
    private final List<Point> points = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Map<Chosen<?>, Workload> workloads = new HashMap<>();
    private final Map<NetworkSettings, List<String>> matched = new HashMap<>();
    private int runs;

    /**
     * Checks every point, so that a long sweep does not fail half-way.
     *
     * @throws SettingsException with the faults of the first point that has any
     */
    public Plan(Config file, Overrides overrides, Plugins plugins) {
        this.plugins = plugins;
        Config given = Patch.apply(file, overrides.config());
        sweep = Sweep.of(given, overrides.config());
        base = bind(given.withoutPath(Sweep.KEY));
        if (base.clientFile().isPresent() && given.hasPath("network")) {
            throw Sweep.fault(
                    given.getValue("network"),
                    "network cannot stand beside client-file, since a deployed network has its own settings");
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
        own.add(Sweep.KEY);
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

    /** The repeats of all points. */
    public int runs() {
        return runs;
    }

    /** What is said of several strategies is said once. */
    public List<String> warnings() {
        var strategies = new LinkedHashMap<String, List<String>>();
        for (String warning : warnings) {
            var about = ABOUT_STRATEGY.matcher(warning);
            if (about.matches()) {
                strategies
                        .computeIfAbsent(about.group(2), unused -> new ArrayList<>())
                        .add(about.group(1));
            } else {
                strategies.put(warning, List.of());
            }
        }
        return strategies.entrySet().stream()
                .map(said -> (said.getValue().isEmpty() ? "" : "The strategy " + Names.either(said.getValue()) + " ")
                        + said.getKey())
                .toList();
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
                + sweep.render(file -> Files.exists(file)
                        && points.stream()
                                .anyMatch(point -> Resolved.hocon(point.experiment())
                                        .contains(ConfigUtil.quoteString(file.toString()))));
    }

    private Experiment bind(Config settings) {
        return new Binder(plugins).bind(Experiment.class, settings);
    }

    private void add(List<Sweep.Step> steps) {
        var labels = new LinkedHashMap<String, String>();
        steps.forEach(step -> labels.put(step.path(), step.label()));
        try {
            Config settings = resolved;
            for (Sweep.Step step : steps) {
                settings = Patch.apply(settings, step.changes());
            }
            Experiment experiment = bind(settings);
            runs += experiment.repeats();
            if (runs > MAX_RUNS) {
                throw new SettingsException("the points and their repeats make more than " + MAX_RUNS + " runs");
            }
            List<Crowd> crowds = crowds(experiment);
            NetworkSettings network = settings.hasPath(SOCKETS)
                    ? experiment.network()
                    : Crowd.with(experiment.network(), "sockets", Point.socketsFor(crowds));
            var point = new Point(points.size() + 1, labels, experiment, network, crowds);
            check(point);
            points.add(point);
        } catch (SettingsException e) {
            throw steps.isEmpty()
                    ? e
                    : new SettingsException(e.faults().stream()
                            .map(fault -> fault + " (in the sweep, at " + labels + ")")
                            .toList());
        }
    }

    private List<Crowd> crowds(Experiment experiment) {
        return experiment.groups().isEmpty()
                ? List.of(crowd(experiment, Optional.empty()))
                : experiment.groups().stream()
                        .map(group -> crowd(experiment, Optional.of(group)))
                        .toList();
    }

    private Crowd crowd(Experiment experiment, Optional<Group> group) {
        Chosen<LoadPlugin<?>> load = group.flatMap(Group::load).orElse(experiment.load());
        String prefix = group.map(own -> "groups." + own.name() + ".").orElse("");
        Workload workload = workloads.computeIfAbsent(load, unused -> prepare(load.plugin(), load, prefix));
        int clients = group.flatMap(Group::clients).or(experiment::clients).orElse(workload.clients());
        if (clients > 0 && clients < workload.clients()) {
            throw new SettingsException(
                    prefix + "clients is " + clients + ", but the load needs " + workload.clients());
        }
        NetworkSettings.SocketType socket = NetworkSettings.SocketType.ONE_WAY_DATAGRAMS;
        if (load.has(Capability.RELIABLE) || group.flatMap(Group::overStream).orElse(experiment.overStream())) {
            socket = NetworkSettings.SocketType.STREAMS;
        } else if (load.has(Capability.DUPLEX) || experiment.remote()) {
            socket = NetworkSettings.SocketType.DATAGRAMS;
        }
        return new Crowd(group, clients, load, workload, socket);
    }

    private static <S extends Record> Workload prepare(LoadPlugin<S> plugin, Chosen<?> chosen, String prefix) {
        try {
            return plugin.prepare(chosen.settingsFor(plugin));
        } catch (InvalidSettingException e) {
            throw new SettingsException(prefix + "load." + e.key() + " " + e.getMessage());
        }
    }

    private void check(Point point) {
        Experiment experiment = point.experiment();
        if (point.clients() == 0) {
            throw new SettingsException("groups has no client at all");
        }
        if (experiment.remote()
                && experiment.links().stream().anyMatch(rule -> rule.hop().orElse(0) > 0)) {
            throw new SettingsException("links can model only hop 0 when the mixes are in other processes");
        }
        if (!experiment.simulate()
                && point.crowds().stream()
                                .map(crowd -> crowd.workload().prebuilt() > 0)
                                .distinct()
                                .count()
                        > 1) {
            throw new SettingsException("load.prebuild must be set for all groups or for none");
        }
        if (experiment.remote() && point.network().peerToPeer()) {
            throw new SettingsException(
                    "processes cannot run a network with peer-to-peer, since the clients are the generator's");
        }
        for (Crowd crowd : point.crowds()) {
            if (crowd.workload() instanceof Recording trace && crowd.clients() > 0) {
                Duration start = crowd.group().map(Group::start).orElse(Duration.ZERO);
                warnings.addAll(trace.warnings(
                        experiment.warmUp().plus(experiment.duration()).minus(start)));
            }
        }
        if (experiment.clientFile().isEmpty()) {
            checkCarries(point, point.network());
            point.crowds().stream()
                    .map(crowd -> crowd.view(point.network()))
                    .forEach(view -> warnings.addAll(match(view)));
            match(point.network());
            experiment.anonymity().check(point.network());
        }
    }

    private List<String> match(NetworkSettings network) {
        return matched.computeIfAbsent(network, unused -> Matcher.check(network, plugins));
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

    /** Throws a {@link SettingsException} if the network cannot serve the point's clients. */
    public static void checkCarries(Point point, NetworkSettings network) {
        NetworkSettings.SocketType needed = Point.socketsFor(point.crowds());
        if (needed.compareTo(network.sockets()) < 0) {
            throw new SettingsException(
                    "the load needs " + Names.of(needed) + ", but network.sockets is " + Names.of(network.sockets()));
        }
        if (point.crowds().stream()
                .anyMatch(crowd -> crowd.group().flatMap(Group::entry).orElse(1) > network.mixes())) {
            throw new SettingsException("a group's entry is beyond the " + network.mixes() + " mixes of the network");
        }
    }
}
