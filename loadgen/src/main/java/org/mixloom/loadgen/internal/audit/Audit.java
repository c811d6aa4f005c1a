package org.mixloom.loadgen.internal.audit;

import com.typesafe.config.Config;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.mixloom.api.Capability;
import org.mixloom.api.Kind;
import org.mixloom.api.Plugin;
import org.mixloom.api.adversary.AdversaryPlugin;
import org.mixloom.api.adversary.Goal;
import org.mixloom.core.internal.matching.Matcher;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.published.NetworkJson;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.Chosen;
import org.mixloom.core.internal.settings.Key;
import org.mixloom.core.internal.settings.Names;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.Topology;
import org.mixloom.loadgen.internal.attack.Score;

/** Runs the standard populations on one network, and has every installed attack tried from every seat. */
public final class Audit {
    /** The crowd that is just large enough to show that an attack is at chance. */
    public static final int CLIENTS = 200;

    /** Rows on which no claim rests only have to show a leak, so they make do with fewer. */
    private static final int SMALL_CROWD = 16;

    private static final int VISITORS = 30;

    private static final int USERS_OF_THE_FEW = 90;

    /** Below this, the attacks could not have shown a leak anyway. */
    private static final double LEAST_SUCCESS_UNDEFENDED = 0.5;

    private static final String FLOODING = "flooding";

    /**
     * How much to simulate.
     *
     * @param clients in the crowd
     * @param repeats multiplies the runs of every population, which narrows the intervals
     */
    public record Effort(int clients, int repeats, long seed) {
        public static final Effort STANDARD = new Effort(CLIENTS, 1, 1);
    }

    private final Plugins plugins;
    private final NetworkSettings network;
    private final Effort effort;
    private final Consumer<String> progress;
    private final Populations populations;
    private final Runs runs;
    private final List<Chosen<AdversaryPlugin<?>>> passive;
    private final List<Finding> findings = new ArrayList<>();
    /** The goals that no attack reaches even without the defences, so that a low score proves nothing. */
    private final Set<Goal> untested = new HashSet<>();

    private Audit(Config file, Plugins plugins, Effort effort, Consumer<String> progress) {
        this.plugins = plugins;
        this.effort = effort;
        this.progress = progress;
        network = new Binder(plugins).bind(NetworkSettings.class, file);
        Matcher.check(network, plugins);
        populations = new Populations(file, network);
        runs = new Runs(plugins, network, populations, effort.repeats(), effort.seed());
        passive = installed(AdversaryPlugin.Passive.class);
    }

    /**
     * The same file, plug-ins and effort give the same report.
     *
     * @param file a network file
     * @param progress hears of each population as it starts
     */
    public static AuditReport run(Config file, Plugins plugins, Effort effort, Consumer<String> progress)
            throws IOException {
        return new Audit(file, plugins, effort, progress).run();
    }

    /** What the passive attacks find of the senders of a small crowd. It takes seconds, and shows only plain leaks. */
    public static List<Finding> spotCheck(Config file, Plugins plugins) throws IOException {
        var audit = new Audit(file, plugins, new Effort(SMALL_CROWD, 1, 1), step -> {});
        Study crowd = audit.crowd(List.of(Goal.SENDER));
        crowd.simulate(audit.populations::crowd, SMALL_CROWD);
        return crowd.findings();
    }

    /** Changes with the settings that nodes see and with the list of attacks, so that an old report can be told from a current one. */
    public static String fingerprint(NetworkSettings network, Plugins plugins) {
        List<String> attacks = plugins.all(Kind.ADVERSARY).stream()
                .map(attack -> attack.info().name() + " " + attack.info().version())
                .sorted()
                .toList();
        var checksum = new CRC32();
        checksum.update((NetworkJson.write(network) + attacks).getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }

    private AuditReport run() throws IOException {
        plugins.all(Kind.ADVERSARY).stream()
                .filter(Audit::needsSettings)
                .forEach(plugin -> progress.accept(
                        "without the attack " + plugin.info().name() + ", which has a setting without a default"));
        progress.accept("idle users");
        double idleBytes = runs.measureIdle().bytesPerMonth();

        progress.accept("the crowd without defences");
        // On channels no attack may apply to an operator, which means something only if one does without the defences.
        List<Seat> controlled = network.recoding().has(Capability.CONNECTION_BASED)
                ? List.of(Seat.LINKS, Seat.LAST)
                : List.of(Seat.LINKS);
        var control = new Study(runs, Finding.Users.CROWD, controlled, List.of(Goal.SENDER, Goal.RECIPIENT), passive);
        control.simulate(populations.undefended()::crowd, effort.clients());
        Optional<Score> undefended = control.findings().get(0).best();
        Optional<Score> undefendedOperator = control.findings().stream()
                .filter(bare -> bare.seat() == Seat.LAST && bare.goal() == Goal.SENDER)
                .flatMap(bare -> bare.best().filter(Audit::showsALeak).stream())
                .findFirst();

        progress.accept("the crowd");
        Study crowd = crowd(List.of(Goal.SENDER, Goal.RECIPIENT));
        for (Finding bare : control.findings()) {
            if (bare.seat() == Seat.LINKS
                    && bare.best().filter(Audit::showsALeak).isEmpty()) {
                untested.add(bare.goal());
            }
        }
        crowd.simulate(populations::crowd, effort.clients());
        findings.addAll(crowd.findings());

        for (Seat seat : List.of(Seat.FLOODER, Seat.BLOCKER)) {
            interfere(seat);
        }
        if (network.topology() != Topology.CASCADE || network.mixes() > network.routeLength()) {
            progress.accept("a few busy users");
            findings.addAll(lastMixes(populations));
        }
        if (network.topology() != Topology.CASCADE && !network.routing().name().equals("uniform")) {
            // Routes that give the entry away name a sender only where an entry has few users.
            var few = new Study(runs, Finding.Users.FEW, List.of(Seat.LAST), List.of(Goal.SENDER), passive);
            few.simulate(
                    size -> populations.few(size, runs.coverPerSecond()),
                    Populations.FEW,
                    USERS_OF_THE_FEW,
                    Optional.empty());
            findings.addAll(few.findings());
        }
        progress.accept("users who come and go");
        var visitors =
                new Study(runs, Finding.Users.VISITORS, List.of(Seat.LINKS, Seat.LAST), List.of(Goal.SENDER), passive);
        visitors.simulate(populations::visitors, VISITORS);
        findings.addAll(visitors.findings());

        if (findings.stream().anyMatch(this::needsControlOfLastMixes)) {
            progress.accept("a few busy users without defences");
            if (lastMixes(populations.undefended()).stream()
                    .allMatch(bare -> bare.ahead().isEmpty())) {
                untested.add(Goal.LAST_MIX);
            }
        }
        List<Finding> undefendedContacts = contacts();

        findings.replaceAll(finding -> untested.contains(finding.goal())
                ? finding.doubting(
                        "the attacks on the " + Names.of(finding.goal()).replace('-', ' ')
                                + " fail even on this network without its defences")
                : finding);

        return new AuditReport(
                network,
                fingerprint(network, plugins),
                effort,
                runs.fitting(effort.clients()),
                populations.unit(),
                findings.stream().map(finding -> finding.among(findings)).toList(),
                undefended,
                undefendedOperator,
                undefendedContacts,
                crowd.cost(),
                control.cost(),
                idleBytes);
    }

    /** Finds who writes to whom by mail, and returns what the attacks find of that without the defences. */
    private List<Finding> contacts() throws IOException {
        int clients = network.claims().hidesContactsFrom().isEmpty()
                ? Math.min(effort.clients(), SMALL_CROWD)
                : effort.clients();
        if (network.sockets() == NetworkSettings.SocketType.ONE_WAY_DATAGRAMS || runs.fitting(clients) < 2) {
            return List.of();
        }
        progress.accept("users who exchange mail");
        var users = Finding.Users.CORRESPONDENTS;
        List<Goal> goals = List.of(Goal.CONTACT);
        var study = new Study(runs, users, seats(Seat.LINKS, Seat.ENTRY, Seat.MIDDLE, Seat.LAST), goals, passive);
        study.simulate(populations::correspondents, clients);
        findings.addAll(study.findings());

        // An entry and a store that can name the sender of a request know who wrote and who read each box.
        var ends = new Finding(
                users, Seat.ENDS, Goal.CONTACT, Optional.empty(), List.of(), Map.of(), Optional.empty(), false);
        if (ends.among(findings).followsFromSender()) {
            findings.add(ends);
        }

        var control = new Study(runs, users, seats(Seat.LINKS, Seat.ENTRY, Seat.LAST), goals, passive);
        control.simulate(populations.undefended()::correspondents, runs.fitting(clients));
        List<Finding> bare = control.findings();
        if (bare.get(0).best().filter(Audit::showsALeak).isEmpty()) {
            untested.add(Goal.CONTACT);
        }
        return bare;
    }

    private Study crowd(List<Goal> goals) {
        return new Study(
                runs,
                Finding.Users.CROWD,
                seats(Seat.LINKS, Seat.ENTRY, Seat.MIDDLE, Seat.LAST, Seat.ENDS),
                goals,
                passive);
    }

    private static boolean showsALeak(Score score) {
        return score.wins() && score.success() >= LEAST_SUCCESS_UNDEFENDED;
    }

    private List<Finding> lastMixes(Populations on) throws IOException {
        var few = new Study(
                runs, Finding.Users.FEW, seats(Seat.LINKS, Seat.ENTRY, Seat.MIDDLE), List.of(Goal.LAST_MIX), passive);
        few.simulate(size -> on.few(size, runs.coverPerSecond()), Populations.FEW, USERS_OF_THE_FEW, Optional.empty());
        return few.findings();
    }

    /** Only a row that reassures, or a claim, needs to be shown to mean something. */
    private boolean needsControlOfLastMixes(Finding finding) {
        return finding.goal() == Goal.LAST_MIX
                && (finding.verdict() == Finding.Verdict.AT_CHANCE
                        || !network.claims().hidesLastMixFrom().isEmpty());
    }

    /** Each active attack disturbs a run of its own. All but the flood are the blocker's. */
    private void interfere(Seat seat) throws IOException {
        progress.accept("the " + seat.label());
        List<Chosen<AdversaryPlugin<?>>> attacks = installed(AdversaryPlugin.Active.class).stream()
                .filter(attack -> attack.name().equals(FLOODING) == (seat == Seat.FLOODER))
                .toList();
        int clients = network.claims().hidesSenderFrom().contains(seat.adversary())
                ? effort.clients()
                : Math.min(effort.clients(), SMALL_CROWD);
        List<Goal> goals = attacks.stream()
                .map(attack -> attack.plugin().goal())
                .distinct()
                .toList();
        var study = new Study(runs, Finding.Users.CROWD, List.of(seat), goals, attacks);
        for (Chosen<AdversaryPlugin<?>> attack : attacks) {
            study.simulate(populations::infiltrated, clients, clients, Optional.of(attack));
        }
        for (Finding finding : study.findings()) {
            findings.add(finding.best().isPresent() ? finding : finding.doubting("no active attack could be tried"));
        }
    }

    /** A peer is its own entry. */
    private List<Seat> seats(Seat... wanted) {
        return Stream.of(wanted)
                .filter(seat -> !network.peerToPeer() || (seat != Seat.ENTRY && seat != Seat.ENDS))
                .toList();
    }

    /** With their default settings, and without those that have a key without one. */
    private List<Chosen<AdversaryPlugin<?>>> installed(Class<?> sort) {
        return plugins.all(Kind.ADVERSARY).stream()
                .filter(sort::isInstance)
                .filter(plugin -> !needsSettings(plugin))
                .map(plugin -> new Chosen<AdversaryPlugin<?>>(
                        (AdversaryPlugin<?>) plugin,
                        new Binder(plugins).bind(plugin.info().settings(), "")))
                .toList();
    }

    private static boolean needsSettings(Plugin<?> plugin) {
        return Key.of(plugin.info().settings()).stream().anyMatch(Key::required);
    }
}
