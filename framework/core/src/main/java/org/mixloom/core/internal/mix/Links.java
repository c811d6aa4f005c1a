package org.mixloom.core.internal.mix;

import java.security.KeyPair;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Bytes;
import org.mixloom.api.Direction;
import org.mixloom.api.GlobalId;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Transport;
import org.mixloom.core.internal.directory.Descriptor;
import org.mixloom.core.internal.directory.NetworkView;
import org.mixloom.core.internal.driver.Signal;
import org.mixloom.core.internal.link.Dialer;
import org.mixloom.core.internal.link.LinkControl;

/** Layer 1 of a mix, above the transports: whom it accepts, whom it dials, and which link leads to an identifier. */
final class Links implements Transport.Acceptor {
    // A restarted mix, or one whose old link has not timed out yet, has two for a while.
    private static final int LINKS_FROM_ONE_MIX = 2;

    private static final int MODEST_CHANNELS = 8;

    private record Caller(GlobalId mix, Bytes linkKey) {}

    private final MixParts parts;
    private final Placement placement;
    private final KeyPair linkKey;
    private final Signal relief;
    private final SetUpAllowances allowances;
    private final Map<GlobalId, Dialer<Neighbour>> dialers = new LinkedHashMap<>();
    private final Map<Neighbour, Caller> callers = new LinkedHashMap<>();
    private final Map<Neighbour, Optional<GlobalId>> clients = new LinkedHashMap<>();
    private final Map<GlobalId, Neighbour> replyAddresses = new HashMap<>();
    private volatile @Nullable Neighbour predecessor;
    private volatile @Nullable Dialer<Neighbour> successor;
    private boolean closed;

    Links(MixParts parts, KeyPair linkKey) {
        this.parts = parts;
        this.placement = parts.placement();
        this.linkKey = linkKey;
        this.relief = parts.control().signal(this::closeGreediest);
        this.allowances =
                new SetUpAllowances(parts.control(), parts.env().resources().setUpRate());
    }

    SetUpAllowances allowances() {
        return allowances;
    }

    @Override
    public synchronized @Nullable LinkHandler accept(@Nullable Bytes peerKey) {
        Neighbour link = closed ? null : peerKey == null ? acceptClient() : acceptMix(peerKey);
        if (link == null) {
            parts.counters().count("links-refused", 1);
        }
        return link;
    }

    /** Brings the links in line with a new view. A link that works outlives its peer's absence from the directory. */
    synchronized void follow(boolean moved) {
        if (closed) {
            return;
        }
        if (moved) {
            closeAll();
        }
        NetworkView view = placement.view();
        callers.forEach((link, caller) -> {
            boolean replaced = view.descriptor(caller.mix())
                    .filter(now -> !now.linkKey().equals(caller.linkKey()))
                    .isPresent();
            if (replaced || !view.admits(caller.mix())) {
                link.close();
            }
        });
        dialers.values().removeIf(dialer -> {
            GlobalId mix = dialer.peer().mix();
            boolean stale = !view.admits(mix)
                    || peer(mix).filter(now -> !now.equals(dialer.peer())).isPresent();
            if (stale) {
                dialer.close();
            }
            return stale;
        });
        successor = placement.successor().map(this::dialer).orElse(null);
    }

    /** The link that leads to a mix or to a client's reply address, dialled now if need be. */
    synchronized @Nullable Neighbour towards(GlobalId next) {
        if (closed || next.equals(placement.self())) {
            return null;
        }
        if (!placement.view().admits(next)) {
            return replyAddresses.get(next);
        }
        if (placement.inCascades() && !placement.successor().equals(Optional.of(next))) {
            return placement.predecessor().equals(Optional.of(next)) ? predecessor : null;
        }
        Dialer<Neighbour> dialer = dialer(next);
        return dialer == null ? null : dialer.current();
    }

    /** Whether a cascade's shared link in that direction takes more. Other links never hold a worker back. */
    boolean hasRoom(Direction direction, Runnable wake) {
        Dialer<Neighbour> next = successor;
        Neighbour link = direction == Direction.REPLY ? predecessor : next == null ? null : next.current();
        return link == null || link.hasRoom(wake);
    }

    /** The user database is full. A client that holds many channels must not keep out those who hold none. */
    void relieve() {
        relief.run();
    }

    /** Gives a client's link its one reply address. It is random, and only that client knows it. */
    synchronized void register(GlobalId address, Neighbour client) {
        Optional<GlobalId> old = clients.replace(client, Optional.of(address));
        if (old != null) {
            old.ifPresent(previous -> replyAddresses.remove(previous, client));
            replyAddresses.putIfAbsent(address, client);
        }
    }

    synchronized void forget(Neighbour link) {
        callers.remove(link);
        Optional<GlobalId> address = clients.remove(link);
        if (address != null) {
            address.ifPresent(registered -> replyAddresses.remove(registered, link));
        }
        if (link.equals(predecessor)) {
            predecessor = null;
        }
    }

    synchronized void close() {
        closed = true;
        closeAll();
    }

    private void closeGreediest() {
        List<Neighbour> all;
        synchronized (this) {
            all = List.copyOf(clients.keySet());
        }
        if (parts.users().size() >= parts.env().resources().maxChannels()) {
            all.stream()
                    .max(Comparator.comparingInt(Neighbour::channelCount))
                    .filter(link -> link.channelCount() > MODEST_CHANNELS)
                    .ifPresent(Neighbour::close);
        }
    }

    private @Nullable Neighbour acceptClient() {
        if (!placement.isEntry() || clients.size() >= parts.env().resources().maxChannels()) {
            return null;
        }
        var link = new Neighbour(parts, this, Neighbour.Role.CLIENT, new LinkControl());
        clients.put(link, Optional.empty());
        return link;
    }

    private @Nullable Neighbour acceptMix(Bytes peerKey) {
        NetworkView view = placement.view();
        // Any mix can put another's link key in its own descriptor, so a key's last claimant must not decide.
        Optional<GlobalId> mix = placement.inCascades()
                ? placement
                        .predecessor()
                        .flatMap(view::descriptor)
                        .filter(it -> it.linkKey().equals(peerKey))
                        .map(Descriptor::id)
                : view.ownerOf(peerKey);
        if (mix.isEmpty() || !view.admits(placement.self())) {
            return null;
        }
        // In a cascade only the newest link can push back, so it must be the only one.
        int kept = placement.inCascades() ? 0 : LINKS_FROM_ONE_MIX - 1;
        List<Neighbour> older = callers.entrySet().stream()
                .filter(entry -> entry.getValue().linkKey().equals(peerKey))
                .map(Map.Entry::getKey)
                .toList();
        older.subList(0, Math.max(0, older.size() - kept)).forEach(Neighbour::close);
        var link = new Neighbour(parts, this, Neighbour.Role.UPSTREAM, new LinkControl());
        callers.put(link, new Caller(mix.get(), peerKey));
        if (placement.inCascades()) {
            predecessor = link;
        }
        return link;
    }

    private @Nullable Dialer<Neighbour> dialer(GlobalId mix) {
        Dialer<Neighbour> known = dialers.get(mix);
        if (known != null || !placement.view().admits(placement.self())) {
            return known;
        }
        return peer(mix)
                .map(peer -> {
                    var dialer = new Dialer<>(
                            parts.control(),
                            parts.env().transports().mixLink(),
                            peer,
                            linkKey,
                            control -> new Neighbour(parts, this, Neighbour.Role.DOWNSTREAM, control));
                    dialers.put(mix, dialer);
                    dialer.start();
                    return dialer;
                })
                .orElse(null);
    }

    private Optional<Dialer.Peer> peer(GlobalId mix) {
        return placement.view().descriptor(mix).map(it -> new Dialer.Peer(mix, it.mixAddress(), it.linkKey()));
    }

    private void closeAll() {
        dialers.values().forEach(Dialer::close);
        dialers.clear();
        successor = null;
        callers.keySet().forEach(Neighbour::close);
        clients.keySet().forEach(Neighbour::close);
    }
}
