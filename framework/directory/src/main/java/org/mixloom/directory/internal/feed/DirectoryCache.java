package org.mixloom.directory.internal.feed;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.mixloom.api.Bytes;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.directory.internal.document.Added;
import org.mixloom.directory.internal.document.LastingProblem;
import org.mixloom.directory.internal.document.PinnedService;
import org.mixloom.directory.internal.document.Protocol;
import org.mixloom.directory.internal.document.Refusal;
import org.mixloom.directory.internal.document.Signed;
import org.mixloom.directory.internal.document.SignedDirectory;
import org.mixloom.directory.internal.document.StateFile;

/** The latest directory of each service, on disk too, and which of them may vote on the {@link AgreedView}. */
public final class DirectoryCache {

    /** Twice the time after which a service signs again, so that an honest issue time is never this far off. */
    private static final Duration MAX_SKEW = Protocol.MAX_AGE.multipliedBy(2);

    private static final String ENTRY = "entry";

    /** The origin is empty if this node asked the services itself. */
    private record Stored(List<Signed> directories, @Added String origin) {}

    private final List<PinnedService> services;
    private final int quorum;
    private final Clock clock;
    private final AgreedView view;
    private final StateFile<Stored> file;
    private final LastingProblem storage = new LastingProblem("the cached directory");
    private final Map<Bytes, SignedDirectory> latest = new ConcurrentHashMap<>();
    private final Set<PinnedService> answering = ConcurrentHashMap.newKeySet();
    private final Map<PinnedService, String> refusedRelays = new ConcurrentHashMap<>();
    private final Map<Bytes, SignedDirectory> replacements = new ConcurrentHashMap<>();
    private final LastingProblem relayed = new LastingProblem("the directories from the entry");

    private volatile boolean fromEntry;
    private boolean heldBack;

    public DirectoryCache(List<PinnedService> services, int quorum, Path dataDir, Clock clock) throws IOException {
        this.quorum = quorum;
        this.services = services;
        this.clock = clock;
        this.view = new AgreedView(services.size(), quorum, clock);
        this.file = StateFile.deletable(
                dataDir.resolve("directory.json"), Stored.class, "the node fetches the directory again");
        Stored stored = file.read().orElse(new Stored(List.of(), ""));
        fromEntry = stored.origin().equals(ENTRY);
        for (Signed cached : stored.directories()) {
            if (pins(cached.key())) {
                try {
                    latest.put(cached.key(), SignedDirectory.verify(cached, cached.key()));
                } catch (Refusal e) {
                    throw file.damaged(e);
                }
            }
        }
    }

    /** The network settings in the directories that a node last stored, expired or not. */
    public static List<String> storedNetworks(List<PinnedService> services, Path dataDir) throws IOException {
        return new DirectoryCache(services, 1, dataDir, Clock.systemUTC())
                .latest.values().stream()
                        .map(directory -> directory.body().network())
                        .distinct()
                        .toList();
    }

    /**
     * Under settings that pass this test, a view that the node fetched itself has no recoding keys. A service may have made
     * it for this address, so it is good for finding an entry and not for building a route.
     */
    public void takeKeysOnlyFromEntry(Predicate<String> network) {
        view.takeKeysOnlyFromEntry(network);
    }

    synchronized void subscribe(Consumer<Directory> listener) {
        view.subscribe(listener);
    }

    void unsubscribe(Consumer<Directory> listener) {
        view.unsubscribe(listener);
    }

    public Optional<Directory> current() {
        return view.current();
    }

    int answering() {
        return answering.size();
    }

    /** Takes what a service has just sent, and returns its sequence number. */
    public long accept(PinnedService service, Signed signed) throws Refusal {
        fromEntry = false;
        replacements.clear();
        long sequence = take(service, signed);
        save();
        synchronized (this) {
            answering.add(service);
            choose();
        }
        return sequence;
    }

    /**
     * Takes what a client's entry has passed on, with the same checks and as one change.
     *
     * @param heard the keys of the services that the entry says are answering it
     */
    public void acceptRelayed(Map<Bytes, Signed> directories, List<Bytes> heard) {
        boolean changed = false;
        for (PinnedService service : services) {
            Signed signed = directories.get(service.key());
            try {
                if (signed != null && fromEntry) {
                    take(service, signed);
                    changed = true;
                    refusedRelays.remove(service);
                } else if (signed != null) {
                    SignedDirectory offered = SignedDirectory.verify(signed, service.key());
                    requireTimely(offered.body());
                    replacements.put(service.key(), offered);
                    refusedRelays.remove(service);
                }
            } catch (Refusal e) {
                refusedRelays.put(service, e.reason());
            }
        }
        if (replaceOwnView() || changed) {
            save();
        }
        synchronized (this) {
            answering.clear();
            List<PinnedService> claimed = services.stream()
                    .filter(service -> heard.contains(service.key()))
                    .toList();
            claimed.stream()
                    .filter(service -> latest.containsKey(service.key()) && !refusedRelays.containsKey(service))
                    .forEach(answering::add);
            claimed.stream()
                    .filter(refusedRelays::containsKey)
                    .findFirst()
                    .ifPresentOrElse(
                            service -> relayed.raise("that of " + service.address() + " is refused, since "
                                    + refusedRelays.get(service)),
                            relayed::clear);
            fallBack();
        }
    }

    /**
     * A service may have shown this address a view of its own, in which a mix has keys that nobody else uses. So once the
     * entry has passed on a quorum, nothing is kept that the client fetched itself, however new it claims to be.
     */
    private synchronized boolean replaceOwnView() {
        if (QuorumVote.of(List.copyOf(replacements.values()), quorum).isEmpty()) {
            return false;
        }
        latest.clear();
        view.forgetDescriptors();
        latest.putAll(replacements);
        replacements.clear();
        fromEntry = true;
        return true;
    }

    /** Whether the view is one that an entry has passed on. */
    public boolean isFromEntry() {
        return fromEntry && view.isFromEntry();
    }

    public List<PinnedService> services() {
        return services;
    }

    /** For each service with a valid directory, the keys of those that it says it mirrors. */
    public Map<PinnedService, List<Bytes>> mirrors() {
        var mirrors = new HashMap<PinnedService, List<Bytes>>();
        services.forEach(service -> Optional.ofNullable(latest.get(service.key()))
                .map(SignedDirectory::body)
                .filter(this::unexpired)
                .ifPresent(body -> mirrors.put(service, body.mirrors())));
        return mirrors;
    }

    public int quorum() {
        return quorum;
    }

    /** The latest directory of each service, by its pinned key, for an entry to pass on. */
    public Map<Bytes, Signed> ballots() {
        var signed = new HashMap<Bytes, Signed>();
        latest.forEach((key, directory) -> signed.put(key, directory.signed()));
        return signed;
    }

    /** The keys of the services that answered their last request. */
    public List<Bytes> heard() {
        return services.stream()
                .filter(answering::contains)
                .map(PinnedService::key)
                .toList();
    }

    public boolean pins(Bytes key) {
        return services.stream().anyMatch(service -> service.key().equals(key));
    }

    /** No service is heard any more. The view stays as it is. */
    public void cutOff() {
        answering.clear();
    }

    private long take(PinnedService service, Signed signed) throws Refusal {
        SignedDirectory offered = SignedDirectory.verify(signed, service.key());
        synchronized (this) {
            SignedDirectory held = latest.get(service.key());
            if (held != null && !offered.isNewerThan(held) && !signed.equals(held.signed())) {
                throw Refusal.stale("the directory is older than one seen before");
            }
            requireTimely(offered.body());
            latest.put(service.key(), offered);
        }
        return offered.body().sequence();
    }

    synchronized void failed(PinnedService service) {
        if (answering.remove(service) && !answering.isEmpty()) {
            choose();
        }
    }

    /** Delivers nothing until {@link #fallBack}, so that the quickest services do not decide alone. */
    public synchronized void holdBack() {
        heldBack = true;
    }

    /** Whether each service has a directory here that may vote. */
    public boolean hasEveryBallot() {
        return latest.values().stream().filter(each -> unexpired(each.body())).count() == services.size();
    }

    /** Uses what there is, which is the cached copy for a service that has not answered yet. */
    public synchronized void fallBack() {
        heldBack = false;
        choose();
    }

    private void requireTimely(Protocol.DirectoryBody body) throws Refusal {
        Duration skew = Duration.between(body.issued(), clock.instant());
        if (skew.abs().compareTo(MAX_SKEW) > 0 || !unexpired(body)) {
            long minutes = (skew.abs().toSeconds() + 30) / 60;
            String amount = minutes < 2 ? skew.abs().toSeconds() + " s" : minutes + " min";
            throw Refusal.stale("clock skew: this machine's clock is " + amount
                    + (skew.isNegative() ? " behind" : " ahead of")
                    + " the directory's issue time; correct the clock here or at the service");
        }
    }

    private boolean unexpired(Protocol.DirectoryBody body) {
        return body.expires().isAfter(clock.instant());
    }

    /** Not under the lock that subscribers take, since it waits for the disk. */
    private void save() {
        synchronized (file) {
            try {
                file.write(new Stored(
                        latest.values().stream().map(SignedDirectory::signed).toList(), fromEntry ? ENTRY : ""));
                storage.clear();
            } catch (IOException e) {
                if (!Thread.currentThread().isInterrupted()) {
                    storage.raise(e.toString());
                }
            }
        }
    }

    /** A silent service's last directory votes until it expires, unless the silent alone could carry a vote against a quorum that answers. */
    private void choose() {
        if (heldBack) {
            return;
        }
        boolean onlyAnswering = answering.size() >= quorum && services.size() - answering.size() >= quorum;
        List<SignedDirectory> ballots = services.stream()
                .filter(service -> !onlyAnswering || answering.contains(service))
                .flatMap(service -> Optional.ofNullable(latest.get(service.key())).stream())
                .filter(directory -> unexpired(directory.body()))
                .toList();
        view.count(ballots, fromEntry);
    }
}
