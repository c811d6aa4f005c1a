package org.mixloom.core.internal.client;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.GlobalId;
import org.mixloom.api.MixInfo;
import org.mixloom.api.support.Alarm;
import org.mixloom.core.internal.directory.Descriptor;
import org.mixloom.core.internal.directory.NetworkView;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.packet.ClientSession;
import org.mixloom.core.internal.settings.NetworkSettings;

/** The sessions of a client on packets. It bounds them, and ends those that are idle or whose last mix is gone. */
final class PacketSessions {
    private static final int MAX_SESSIONS = 1024;
    private static final int MAX_CONNECTIONLESS_SESSIONS = 4096;
    private static final long UPKEEP_INTERVAL = Duration.ofSeconds(15).toNanos();

    /** The directory has stopped listing a last mix, which was then as described. */
    private record Absence(Descriptor before, long since) {}

    /** Where a session leads, and whether a socket has asked for it since the last upkeep. */
    static final class Use {
        final EntrySlot slot;
        final GlobalId end;
        // The usual entry, and the mixes that would have done from there.
        final EntrySlot start;
        final Set<GlobalId> drawnFrom;
        final long period;
        boolean lately = true;

        private @Nullable Absence absence;

        Use(EntrySlot slot, GlobalId end, EntrySlot start, List<MixInfo> drawnFrom, long period) {
            this.start = start;
            this.slot = slot;
            this.end = end;
            this.drawnFrom = drawnFrom.stream().map(MixInfo::id).collect(Collectors.toSet());
            this.period = period;
        }
    }

    private final Scope scope;
    private final NetworkSettings network;
    private final Runnable mayHaveRoom;
    private final Map<ClientSession, Use> lasting = new LinkedHashMap<>();
    private final Map<ClientSession, Use> connectionless = new LinkedHashMap<>();
    private final Alarm upkeep;

    /** @param mayHaveRoom runs after each search for idle sessions */
    PacketSessions(Scope scope, NetworkSettings network, Runnable mayHaveRoom) {
        this.scope = scope;
        this.network = network;
        this.mayHaveRoom = mayHaveRoom;
        upkeep = scope.alarm(this::endIdle);
    }

    /** A copy, so that sessions may end while the caller goes through it. */
    Map<ClientSession, Use> all() {
        var all = new LinkedHashMap<>(lasting);
        all.putAll(connectionless);
        return all;
    }

    /** Those that further sockets could share, oldest first. */
    Stream<Map.Entry<ClientSession, Use>> lasting(ClientSession.Purpose purpose, long period) {
        return lasting.entrySet().stream()
                .filter(open -> open.getKey().purpose().equals(purpose) && open.getValue().period == period);
    }

    /** Whether one more fits, if need be in the place of another. */
    boolean makeRoom(ClientSession.Purpose purpose) {
        if (purpose.connectionless()) {
            if (connectionless.size() >= MAX_CONNECTIONLESS_SESSIONS) {
                connectionless.keySet().iterator().next().end(false);
            }
            return true;
        }
        if (lasting.size() >= MAX_SESSIONS) {
            lasting.keySet().stream()
                    .filter(session -> session.session().isIdle())
                    .findFirst()
                    .ifPresent(session -> session.end(true));
        }
        return lasting.size() < MAX_SESSIONS;
    }

    void add(ClientSession session, Use use) {
        (session.purpose().connectionless() ? connectionless : lasting).put(session, use);
        upkeepLater();
    }

    void remove(ClientSession session) {
        lasting.remove(session);
        connectionless.remove(session);
    }

    /** Ends the sessions whose last mix is lost, and has the others avoid the mixes that have changed. */
    void follow(NetworkView old, NetworkView view) {
        Predicate<GlobalId> lost = mix -> view.descriptor(mix)
                .map(now -> old.descriptor(mix).filter(now::isOfSameRun).isEmpty())
                .orElseGet(() -> old.descriptor(mix).isPresent());
        Predicate<GlobalId> newlyMarked = mix -> view.hasMarks()
                && view.up().stream().anyMatch(other -> view.avoids(mix, other.id()) && !old.avoids(mix, other.id()));
        long epoch = network.epochAt(scope.driver().wallClock());
        Predicate<GlobalId> rekeyed = mix -> !Objects.equals(view.key(mix, epoch), old.key(mix, epoch));
        all().forEach((session, use) -> {
            if (lost.test(use.end) && !outlasts(session, use, old, view)) {
                session.end(false);
            } else {
                session.avoid(lost.or(newlyMarked).or(rekeyed));
            }
        });
    }

    /** A last mix that stalls for some seconds drops out of the directory, and may come back with all its sessions. */
    private boolean outlasts(ClientSession session, Use use, NetworkView old, NetworkView view) {
        Optional<Descriptor> now = view.descriptor(use.end);
        if (now.isPresent()) {
            Absence over = use.absence;
            use.absence = null;
            return over != null && now.get().isOfSameRun(over.before());
        }
        if (network.resumeWithin().isEmpty()
                || session.purpose().connectionless()
                || session.session().isIdle()) {
            return false;
        }
        use.absence = new Absence(old.descriptor(use.end).orElseThrow(), scope.now());
        return true;
    }

    private void upkeepLater() {
        if (!upkeep.isSet() && !(lasting.isEmpty() && connectionless.isEmpty())) {
            upkeep.setIn(UPKEEP_INTERVAL);
        }
    }

    private void endIdle() {
        all().forEach((session, use) -> {
            boolean idle = session.session().isIdle();
            if (use.absence != null
                    && scope.now() - use.absence.since()
                            > network.routeTimeout().toNanos()) {
                session.end(false);
            } else if (idle && !use.lately) {
                session.end(true);
            }
            use.lately = !idle;
        });
        upkeepLater();
        mayHaveRoom.run();
    }
}
