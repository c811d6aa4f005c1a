package org.mixloom.core.internal.directory;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Hop;
import org.mixloom.api.HopHeader;
import org.mixloom.api.MixInfo;
import org.mixloom.core.internal.settings.Topology;

/** A directory, indexed for the questions that nodes ask of it. Immutable. */
public final class NetworkView {
    /** What a node knows before the first directory, and after the last has expired. */
    public static final NetworkView NONE =
            new NetworkView(new Directory(0, Instant.EPOCH, "", List.of(), List.of(), Map.of()));

    /** The name of the service that a mix lists while it waits for its users to leave. */
    public static final String DRAINING = "draining";

    private static final int SHORT_ID = 8;

    /** Each mix with its key for the epoch last asked for, and no header. */
    private record EpochHops(long epoch, Map<GlobalId, Hop> hops) {}

    private final Directory directory;
    private final Set<GlobalId> draining = new HashSet<>();
    private final BiFunction<GlobalId, GlobalId, Optional<Duration>> measured;
    private final Map<GlobalId, Profile> admitted = new HashMap<>();
    private final Map<GlobalId, MixInfo> infos = new HashMap<>();
    private final Map<Bytes, List<GlobalId>> byLinkKey = new HashMap<>();
    private final Map<GlobalId, Map<Long, Bytes>> keysOfMixes = new HashMap<>();
    private final Map<GlobalId, Integer> groupOfMixes = new HashMap<>();
    private final Map<Topology, List<GlobalId>> ends = new ConcurrentHashMap<>();
    private final boolean marked;
    private final List<MixInfo> up;
    private final List<List<MixInfo>> upByGroup;
    private volatile @Nullable EpochHops epochHops;

    public NetworkView(Directory directory) {
        this(directory, (from, to) -> Optional.empty());
    }

    /** With an experiment's own delays between mixes, which take the place of estimates. */
    public NetworkView(Directory directory, BiFunction<GlobalId, GlobalId, Optional<Duration>> measured) {
        this.measured = measured;
        this.directory = directory;
        var live = new ArrayList<MixInfo>();
        for (Directory.Admitted mix : directory.admitted()) {
            admitted.put(mix.id(), mix.profile());
            Descriptor descriptor = directory.descriptors().get(mix.id());
            if (descriptor != null) {
                var info = new MixInfo(mix.id(), mix.operator(), descriptor.services());
                live.add(info);
                info.service(DRAINING).ifPresent(listed -> draining.add(mix.id()));
                infos.put(mix.id(), info);
                keysOfMixes.put(mix.id(), new HashMap<>(descriptor.keys()));
                byLinkKey
                        .computeIfAbsent(descriptor.linkKey(), key -> new ArrayList<>(1))
                        .add(mix.id());
            }
        }
        for (int group = 0; group < directory.groups().size(); group++) {
            for (GlobalId mix : directory.groups().get(group)) {
                groupOfMixes.putIfAbsent(mix, group);
            }
        }
        marked = !directory.marks().links().isEmpty() || !draining.isEmpty();
        up = List.copyOf(live);
        upByGroup = directory.groups().stream()
                .map(group -> group.stream().flatMap(id -> info(id).stream()).toList())
                .toList();
    }

    public boolean admits(GlobalId mix) {
        return admitted.containsKey(mix);
    }

    /** All admitted mixes, up or not. */
    public List<GlobalId> admitted() {
        return directory.admitted().stream().map(Directory.Admitted::id).toList();
    }

    /** The mixes that are up. */
    public List<MixInfo> up() {
        return up;
    }

    /** The cascades or layers. */
    public List<List<GlobalId>> groups() {
        return directory.groups();
    }

    /** The mixes of one cascade or layer that are up. */
    public List<MixInfo> upIn(int group) {
        return upByGroup.get(group);
    }

    /** The index of the cascade or layer that holds the mix, or -1. */
    public int groupOf(GlobalId mix) {
        return groupOfMixes.getOrDefault(mix, -1);
    }

    /** The cascade or layer that holds the mix, or no mixes. */
    public List<GlobalId> groupWith(GlobalId mix) {
        int group = groupOf(mix);
        return group < 0 ? List.of() : groups().get(group);
    }

    /** The mixes that clients may dial, up or not. */
    public List<GlobalId> entries(Topology topology) {
        return switch (topology) {
            case CASCADE -> groups().stream().map(cascade -> cascade.get(0)).toList();
            case STRATIFIED -> groups().isEmpty() ? List.of() : groups().get(0);
            case FREE_ROUTE -> admitted();
        };
    }

    /**
     * The mixes, up or not, at which every client can meet every other: those that end routes, unless their operator
     * runs an entry and would see both ends. Leaving those out for everybody keeps a client's entry from showing in its
     * choices. On free routes every mix is an entry, so all are listed.
     */
    public List<GlobalId> ends(Topology topology) {
        return ends.computeIfAbsent(topology, this::findEnds);
    }

    private List<GlobalId> findEnds(Topology topology) {
        if (topology == Topology.FREE_ROUTE || (topology == Topology.STRATIFIED && groups().size() < 2)) {
            return admitted();
        }
        List<GlobalId> last = topology == Topology.STRATIFIED
                ? groups().get(groups().size() - 1)
                : groups().stream()
                        .map(cascade -> cascade.get(cascade.size() - 1))
                        .toList();
        List<GlobalId> entries = entries(topology);
        return last.stream()
                .filter(mix -> operatorOf(mix).isEmpty()
                        || entries.stream()
                                .filter(entry -> groupOf(entry) != groupOf(mix))
                                .noneMatch(entry -> operatorOf(entry).equals(operatorOf(mix))))
                .toList();
    }

    /** The mixes that must be up for this entry to be of use. */
    public List<GlobalId> needs(GlobalId entry, Topology topology) {
        return topology == Topology.CASCADE ? groupWith(entry) : List.of(entry);
    }

    /** Whether routes through this mix's cascade, or through the layers, have that many mixes. A service may list any number. */
    public boolean hasRouteLength(GlobalId mix, Topology topology, int hops) {
        return switch (topology) {
            case CASCADE -> groupWith(mix).size() == hops;
            case STRATIFIED -> groups().size() == hops;
            case FREE_ROUTE -> true;
        };
    }

    /** Whether the services have neither agreed on this entry nor agreed to drop it. */
    public boolean isUndecided(GlobalId entry) {
        return directory.undecided().contains(entry);
    }

    public Marks marks() {
        return directory.marks();
    }

    /** Whether {@link #avoids} is true of any pair. */
    public boolean hasMarks() {
        return marked;
    }

    /** Whether a route should not pass from one mix to the other, if it has a choice. */
    public boolean avoids(GlobalId one, GlobalId other) {
        return hasMarks()
                && (isDraining(one) || isDraining(other) || marks().links().contains(new MixPair(one, other)));
    }

    public boolean isDraining(GlobalId mix) {
        return draining.contains(mix);
    }

    /** A failing link cannot be blamed on one end, so a mix is at fault only if such links lead to several operators. */
    public boolean isAtFault(GlobalId mix, Collection<MixPair> failing) {
        return failing.stream()
                        .map(MixPair::ends)
                        .filter(ends -> ends.contains(mix))
                        .flatMap(List::stream)
                        .filter(end -> !end.equals(mix))
                        .map(end -> operatorOf(end).orElse(end.toString()))
                        .distinct()
                        .count()
                > 1;
    }

    public Optional<String> operatorOf(GlobalId mix) {
        return directory.admitted().stream()
                .filter(each -> each.id().equals(mix))
                .flatMap(each -> each.operator().stream())
                .findFirst();
    }

    /** A mix as logs and reports name it: its identifier, and its operator if that is recorded. */
    public String nameOf(GlobalId mix) {
        return mix + operatorSuffix(mix);
    }

    /** The same with the start of the identifier, for lists. */
    public String shortNameOf(GlobalId mix) {
        return mix.toString().substring(0, SHORT_ID) + operatorSuffix(mix);
    }

    /** A service wrote the name, and it must not forge a line of a log or steer a terminal. */
    private String operatorSuffix(GlobalId mix) {
        return operatorOf(mix)
                .map(name -> " (" + name.replaceAll("\\p{C}", "?") + ")")
                .orElse("");
    }

    public Profile profile(GlobalId mix) {
        return admitted.getOrDefault(mix, Profile.DEFAULT);
    }

    /** The one-way delay between two mixes, if it was measured or both have a place. */
    public Optional<Duration> delay(GlobalId from, GlobalId to) {
        return measured.apply(from, to)
                .or(() -> profile(from)
                        .place()
                        .flatMap(here -> profile(to).place().map(here::delayTo)));
    }

    public Optional<MixInfo> info(GlobalId mix) {
        return Optional.ofNullable(infos.get(mix));
    }

    public Optional<Descriptor> descriptor(GlobalId mix) {
        return infos.containsKey(mix)
                ? Optional.ofNullable(directory.descriptors().get(mix))
                : Optional.empty();
    }

    /** Whether both views list the mix, in different runs. A link to it is then dead, though it may not know that yet. */
    public boolean showsRestartOf(GlobalId mix, NetworkView before) {
        return descriptor(mix)
                .flatMap(now -> before.descriptor(mix).filter(then -> !now.isOfSameRun(then)))
                .isPresent();
    }

    /** The mixes whose descriptors give this link key. All but one of them lie. */
    public List<GlobalId> claimantsOf(Bytes linkKey) {
        return List.copyOf(byLinkKey.getOrDefault(linkKey, List.of()));
    }

    /** The first of the claimants, which is good for naming a link and not for judging it. */
    public Optional<GlobalId> ownerOf(Bytes linkKey) {
        return claimantsOf(linkKey).stream().findFirst();
    }

    /** The route with each mix's key, or empty if a mix is down or has no key that it would accept in this epoch. */
    public Optional<List<Hop>> hops(List<GlobalId> route, List<HopHeader> headers, long epoch) {
        var hops = new Hop[route.size()];
        Map<GlobalId, Hop> plain = plainHops(epoch);
        for (int index = 0; index < hops.length; index++) {
            Hop hop = plain.get(route.get(index));
            if (hop == null) {
                return Optional.empty();
            }
            HopHeader header = headers.get(index);
            hops[index] = header.equals(HopHeader.NONE) ? hop : new Hop(hop.mix(), hop.key(), header);
        }
        return Optional.of(Arrays.asList(hops));
    }

    private Map<GlobalId, Hop> plainHops(long epoch) {
        EpochHops known = epochHops;
        if (known == null || known.epoch() != epoch) {
            var hops = new HashMap<GlobalId, Hop>();
            infos.keySet()
                    .forEach(mix -> Optional.ofNullable(key(mix, epoch))
                            .ifPresent(key -> hops.put(mix, new Hop(mix, key, HopHeader.NONE))));
            known = new EpochHops(epoch, hops);
            epochHops = known;
        }
        return known.hops();
    }

    /** The key that senders use for this mix in an epoch. */
    public @Nullable Bytes key(GlobalId mix, long epoch) {
        Map<Long, Bytes> keys = keysOfMixes.getOrDefault(mix, Map.of());
        Bytes key = keys.get(epoch);
        return key != null ? key : keys.getOrDefault(epoch + 1, keys.get(epoch - 1));
    }
}
