package org.mixloom.directory.internal.feed;

import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.GlobalId;
import org.mixloom.core.internal.directory.Descriptor;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.directory.internal.document.LastingProblem;
import org.mixloom.directory.internal.document.Protocol;
import org.mixloom.directory.internal.document.SignedDescriptor;
import org.mixloom.directory.internal.document.SignedDirectory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one view that a node makes of its services' directories, and those who follow it. It changes, and takes
 * subscribers, only under the lock of its {@link DirectoryCache}.
 */
final class AgreedView {
    private static final Logger LOG = LoggerFactory.getLogger(DirectoryCache.class);

    private final int services;
    private final int quorum;
    private final Clock clock;
    private final LastingProblem agreement = new LastingProblem("the information services");
    private final Map<GlobalId, SignedDescriptor> newest = new HashMap<>();
    private final List<Consumer<Directory>> listeners = new CopyOnWriteArrayList<>();

    private volatile @Nullable Directory current;
    private volatile boolean currentFromEntry;
    private volatile Predicate<String> onlyFromEntry = network -> false;
    private String settingsLeft = "";
    private Instant noReturnBefore = Instant.MIN;

    AgreedView(int services, int quorum, Clock clock) {
        this.services = services;
        this.quorum = quorum;
        this.clock = clock;
    }

    void takeKeysOnlyFromEntry(Predicate<String> network) {
        onlyFromEntry = network;
    }

    void subscribe(Consumer<Directory> listener) {
        listeners.add(listener);
        current().ifPresent(listener);
    }

    void unsubscribe(Consumer<Directory> listener) {
        listeners.remove(listener);
    }

    Optional<Directory> current() {
        return Optional.ofNullable(current);
    }

    boolean isFromEntry() {
        return currentFromEntry;
    }

    /** The next vote may then show older descriptors than the last one did. */
    void forgetDescriptors() {
        newest.clear();
    }

    /**
     * Delivers what a quorum of the ballots agrees on, if that is new.
     *
     * @param passedOn whether they came from an entry
     */
    void count(List<SignedDirectory> ballots, boolean passedOn) {
        Optional<QuorumVote> vote =
                QuorumVote.of(withoutReturn(passedOn ? QuorumVote.withoutStale(ballots, quorum) : ballots), quorum);
        if (vote.isEmpty() && ballots.size() >= quorum) {
            agreement.raise("no " + quorum + " of them publish the same network settings");
        }
        vote.ifPresent(won -> deliver(won, passedOn));
    }

    /** While the services differ, one of them could tip the vote back and forth, and restart the node each time. */
    private List<SignedDirectory> withoutReturn(List<SignedDirectory> ballots) {
        Directory now = current;
        if (now == null
                || !clock.instant().isBefore(noReturnBefore)
                || ballots.stream().noneMatch(each -> each.body().network().equals(now.network()))) {
            return ballots;
        }
        return ballots.stream()
                .filter(each -> !each.body().network().equals(settingsLeft))
                .toList();
    }

    /** Each mix keeps the newest descriptor that a quorum has shown, so that nobody can turn its keys back. */
    private Stream<Descriptor> fetched(QuorumVote vote, Set<GlobalId> admitted) {
        vote.descriptors().forEach(each -> newest.merge(each.descriptor().id(), each, SignedDescriptor::orNewer));
        newest.keySet().retainAll(admitted);
        Stream<Descriptor> up = vote.up().stream()
                .flatMap(mix -> Optional.ofNullable(newest.get(mix)).stream())
                .map(SignedDescriptor::descriptor);
        return onlyFromEntry.test(vote.network()) ? up.map(AgreedView::withoutKeys) : up;
    }

    /** Nothing earlier counts here, or clients would differ by which directories they happened to see. */
    private Stream<Descriptor> passedOn(QuorumVote vote, Set<GlobalId> admitted) {
        return vote.descriptorsDespiteAbsent(services).values().stream()
                .map(SignedDescriptor::descriptor)
                .filter(mix -> admitted.contains(mix.id()));
    }

    private static Descriptor withoutKeys(Descriptor mix) {
        return new Descriptor(
                mix.id(),
                mix.clientAddress(),
                mix.mixAddress(),
                mix.linkKey(),
                Map.of(),
                mix.services(),
                mix.expires());
    }

    private void deliver(QuorumVote vote, boolean passedOn) {
        List<Directory.Admitted> admitted = vote.admitted();
        Set<GlobalId> ids = admitted.stream().map(Directory.Admitted::id).collect(Collectors.toSet());
        Optional<GlobalId> vetoed = passedOn ? vote.lastMixLackingAbsentVotes(services, ids) : Optional.empty();
        if (vetoed.isPresent()) {
            agreement.raise("they differ on last mix " + vetoed.get()
                    + ", and the entry does not pass on the directories that would decide; taking no new directory");
            return;
        }
        vote.disputed(ids).stream()
                .findFirst()
                .ifPresentOrElse(
                        mix -> agreement.raise("they name different operators for mix " + mix + ", so it is left out"),
                        agreement::clear);
        Map<GlobalId, Descriptor> descriptors = (passedOn ? passedOn(vote, ids) : fetched(vote, ids))
                .collect(Collectors.toMap(Descriptor::id, each -> each));
        List<List<GlobalId>> groups = vote.groups(ids);
        Set<GlobalId> undecided = vote.undecided(ids, groups);
        LongFunction<Directory> numbered = sequence -> new Directory(
                sequence, vote.expires(), vote.network(), admitted, groups, descriptors, undecided, vote.marks());
        Directory before = current;
        currentFromEntry = passedOn;
        if (before != null && before.equals(numbered.apply(before.sequence()))) {
            return;
        }
        Directory next =
                numbered.apply(before == null ? vote.sequence() : Math.max(before.sequence() + 1, vote.sequence()));
        if (before != null && !before.network().equals(next.network())) {
            settingsLeft = before.network();
            noReturnBefore = clock.instant().plus(Protocol.epochOf(next.network()));
        }
        current = next;
        for (Consumer<Directory> listener : listeners) {
            try {
                listener.accept(next);
            } catch (RuntimeException e) {
                LOG.error("a part of this node failed on a new directory", e);
            }
        }
    }
}
