package org.mixloom.infoservice.internal;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.mixloom.api.Board;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.support.RateLimiter;
import org.mixloom.core.internal.directory.Descriptor;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.directory.Marks;
import org.mixloom.core.internal.directory.NetworkView;
import org.mixloom.core.internal.settings.Topology;
import org.mixloom.directory.internal.document.Added;
import org.mixloom.directory.internal.document.Identity;
import org.mixloom.directory.internal.document.PinnedService;
import org.mixloom.directory.internal.document.Protocol;
import org.mixloom.directory.internal.document.Refusal;
import org.mixloom.directory.internal.document.Signed;
import org.mixloom.directory.internal.document.SignedDescriptor;
import org.mixloom.directory.internal.document.StateFile;
import org.mixloom.directory.internal.health.Measurements;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A service's record of the mixes, from which it issues directories. One thread uses it. */
final class Registry {
    static final String FILE = "registry.json";

    private static final Logger LOG = LoggerFactory.getLogger(Registry.class);

    // Every directory is fetched and checked by every node, so one mix must not be able to cause many.
    private static final int ANNOUNCEMENTS_A_SECOND = 1;
    private static final int ANNOUNCEMENT_BURST = 10;

    /** The time is empty while the mix is up. */
    private record StoredMix(
            Signed descriptor, boolean up, @Added String downSince) {
        StoredMix {
            downSince = downSince.isEmpty() ? "" : Instant.parse(downSince).toString();
        }
    }

    private record Stored(long sequence, List<StoredMix> mixes) {}

    /** A mix that is down keeps its entry, since its sequence number is what refuses replays. */
    private final class Entry {
        SignedDescriptor latest;
        boolean up;
        long heardNanos = System.nanoTime();
        Bytes challenge = newChallenge();
        boolean unannounced;
        Optional<Instant> downSince = Optional.empty();
        final RateLimiter announcements = new RateLimiter(ANNOUNCEMENTS_A_SECOND, ANNOUNCEMENT_BURST, heardNanos);

        Entry(SignedDescriptor latest, boolean up) {
            this.latest = latest;
            this.up = up;
        }
    }

    private Identity identity;
    private ServicePolicy policy;
    private final Clock clock;
    private final StateFile<Stored> file;
    private final SecureRandom random = new SecureRandom();
    private final Map<GlobalId, Entry> mixes = new TreeMap<>();
    private Marks marks = Marks.NONE;
    private List<Bytes> mirrored = List.of();
    private long sequence;
    private long issuedNanos;
    private boolean changed = true;

    /** Mixes that were up when the service stopped get a whole time-out to be heard from again. */
    Registry(Identity identity, ServicePolicy policy, Path dataDir, Clock clock) throws IOException {
        this.identity = identity;
        this.policy = policy;
        this.clock = clock;
        this.file = StateFile.deletable(dataDir.resolve(FILE), Stored.class, "the mixes register again");
        Stored stored = file.read().orElse(new Stored(0, List.of()));
        sequence = stored.sequence();
        for (StoredMix mix : stored.mixes()) {
            Entry entry;
            try {
                entry = new Entry(SignedDescriptor.verify(mix.descriptor()), mix.up());
            } catch (Refusal e) {
                throw file.damaged(e);
            }
            entry.downSince =
                    Optional.of(mix.downSince()).filter(time -> !time.isEmpty()).map(Instant::parse);
            mixes.put(mix.descriptor().signer(), entry);
        }
        amend(policy);
    }

    /** A mix that is no longer admitted leaves with the next directory. */
    void amend(ServicePolicy amended) {
        changed |= !amended.equals(policy);
        policy = amended;
        mixes.keySet()
                .retainAll(
                        policy.admitted().stream().map(Directory.Admitted::id).collect(Collectors.toSet()));
    }

    /** Signs with another key of the same service from the next directory on. */
    void signWith(Identity renewed) {
        changed |= !renewed.certificates().equals(identity.certificates());
        identity = renewed;
    }

    /** Returns the other services among these, whose keys go into the next directory. */
    List<PinnedService> mirror(List<PinnedService> services) {
        List<PinnedService> others = services.stream()
                .filter(service -> !service.key().equals(identity.publicKey()))
                .toList();
        List<Bytes> keys = others.stream().map(PinnedService::key).toList();
        changed |= !Set.copyOf(keys).equals(Set.copyOf(mirrored));
        mirrored = keys;
        return others;
    }

    /** What this service's tests could not pass goes into the next directory. */
    void mark(Measurements measured) {
        Marks found = measured.marks(Protocol.hasTopology(policy.network(), Topology.CASCADE));
        if (!found.equals(marks)) {
            Marks before = marks;
            marks = found;
            changed = true;
            NetworkView view = view();
            logChanges(
                    before.links(),
                    found.links(),
                    link -> "the link between " + view.nameOf(link.one()) + " and " + view.nameOf(link.other()));
            logChanges(
                    before.cascades(),
                    found.cascades(),
                    entry -> "the cascade that starts at mix " + view.nameOf(entry));
        }
    }

    private static <T> void logChanges(Set<T> before, Set<T> now, Function<T, String> name) {
        now.stream()
                .filter(each -> !before.contains(each))
                .forEach(each -> LOG.warn("test traffic does not pass {}", name.apply(each)));
        before.stream()
                .filter(each -> !now.contains(each))
                .forEach(each -> LOG.info("{} is no longer marked", name.apply(each)));
    }

    /** The descriptor that is held may be sent again to learn the challenge, but anyone can, so it is no sign of life. */
    Protocol.Receipt publish(Signed signed) throws Refusal {
        policy.requireAdmitted(signed);
        SignedDescriptor offered = SignedDescriptor.verify(signed);
        requireUnexpired(offered);
        boolean first = !mixes.containsKey(signed.signer());
        Entry entry = mixes.computeIfAbsent(signed.signer(), id -> new Entry(offered, false));
        if (first || offered.sequence() > entry.latest.sequence()) {
            entry.latest = offered;
            entry.unannounced = true;
            heard(entry);
        } else if (!signed.equals(entry.latest.signed())) {
            throw Refusal.stale("a newer descriptor of this mix has been published");
        }
        return receipt(entry);
    }

    Protocol.Receipt heartbeat(Signed signed) throws Refusal {
        policy.requireAdmitted(signed);
        Protocol.Heartbeat beat = signed.open(Protocol.HEARTBEAT);
        Entry entry = mixes.get(signed.signer());
        if (entry == null
                || !beat.service().equals(identity.publicKey())
                || !beat.challenge().equals(entry.challenge)) {
            throw Refusal.stale("the heartbeat does not answer this service's challenge");
        }
        requireUnexpired(entry.latest);
        heard(entry);
        return receipt(entry);
    }

    /** Takes out the mixes that have gone silent, and says whether a new directory is due. */
    boolean review() {
        long now = System.nanoTime();
        mixes.forEach((id, entry) -> {
            if (entry.unannounced && entry.announcements.tryTake(1, now)) {
                entry.unannounced = false;
                changed = true;
            }
            if (entry.up && (now - entry.heardNanos > policy.mixTimeout().toNanos() || expired(entry.latest))) {
                LOG.warn("mix {} is down", view().nameOf(id));
                entry.up = false;
                entry.downSince = Optional.of(clock.instant().minusNanos(now - entry.heardNanos));
                // A heartbeat that someone has held back must not bring it back.
                entry.challenge = newChallenge();
                changed = true;
            }
        });
        return changed || now - issuedNanos >= Math.min(policy.lifetime().toNanos() / 4, Protocol.MAX_AGE.toNanos());
    }

    /** Saves first, so that nothing a node has seen can be forgotten in a crash. */
    Signed issue() throws IOException {
        Instant now = clock.instant();
        // Following the clock keeps the sequence rising even after a restore from an old backup.
        long next = Math.max(sequence + 1, now.toEpochMilli());
        file.write(new Stored(
                next,
                mixes.values().stream()
                        .map(mix -> new StoredMix(
                                mix.latest.signed(),
                                mix.up,
                                mix.downSince.map(Instant::toString).orElse("")))
                        .toList()));
        sequence = next;
        issuedNanos = System.nanoTime();
        changed = false;
        var admitted = policy.admitted().stream().map(Protocol.Member::of).toList();
        var up = mixes.values().stream()
                .filter(mix -> mix.up)
                .map(mix -> mix.latest.signed())
                .toList();
        return Signed.by(
                identity,
                Protocol.DIRECTORY,
                new Protocol.DirectoryBody(
                        sequence,
                        now,
                        Collections.min(List.of(now.plus(policy.lifetime()), identity.expires())),
                        policy.network(),
                        admitted,
                        policy.groups(),
                        up,
                        List.copyOf(marks.links()),
                        List.copyOf(marks.cascades()),
                        mirrored));
    }

    /** The network as this service alone sees it. */
    NetworkView view() {
        Map<GlobalId, Descriptor> up = mixes.values().stream()
                .filter(mix -> mix.up)
                .map(mix -> mix.latest.descriptor())
                .collect(Collectors.toMap(Descriptor::id, each -> each));
        return new NetworkView(new Directory(
                sequence, Instant.MAX, policy.network(), policy.admitted(), policy.groups(), up, Set.of(), marks));
    }

    /** What the directory says, for people. */
    String page(Measurements measured, List<Board.Post> reports, String about) throws Refusal {
        var seen = new HashMap<GlobalId, Page.Seen>();
        mixes.forEach((id, mix) -> seen.put(id, new Page.Seen(mix.latest.descriptor(), mix.downSince)));
        return new Page(policy, new Outlook(view(), policy.network(), measured, reports), seen)
                .render(identity.publicKey(), about, clock.instant());
    }

    Signed sign(Measurements measured) {
        return Signed.by(identity, Measurements.PURPOSE, measured.at(clock.instant()));
    }

    Map<String, Long> gauges() {
        return Map.of(
                "marks",
                (long) marks.links().size() + marks.cascades().size(),
                "mixes-admitted",
                (long) policy.admitted().size(),
                "mixes-up",
                mixes.values().stream().filter(mix -> mix.up).count());
    }

    long sequence() {
        return sequence;
    }

    private void heard(Entry entry) {
        if (!entry.up) {
            LOG.info("mix {} is up", view().nameOf(entry.latest.descriptor().id()));
            entry.downSince = Optional.empty();
            changed = true;
        }
        entry.up = true;
        entry.heardNanos = System.nanoTime();
        entry.challenge = newChallenge();
    }

    private void requireUnexpired(SignedDescriptor descriptor) throws Refusal {
        if (expired(descriptor)) {
            throw Refusal.malformed("the descriptor has expired by the service's clock; check both for clock skew");
        }
    }

    private boolean expired(SignedDescriptor signed) {
        return !signed.descriptor().expires().isAfter(clock.instant());
    }

    private Protocol.Receipt receipt(Entry entry) {
        return new Protocol.Receipt(entry.challenge, policy.mixTimeout().toMillis() / 4);
    }

    private Bytes newChallenge() {
        byte[] challenge = new byte[16];
        random.nextBytes(challenge);
        return Bytes.of(challenge);
    }
}
