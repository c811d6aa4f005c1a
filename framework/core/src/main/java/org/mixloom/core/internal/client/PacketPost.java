package org.mixloom.core.internal.client;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Hop;
import org.mixloom.api.Message;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.recoding.ReplyCoder;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.directory.NetworkView;
import org.mixloom.core.internal.directory.Planner;
import org.mixloom.core.internal.packet.Routes;
import org.mixloom.core.internal.settings.NetworkSettings;

/** Turns a client's payloads into packets, each on a fresh route, and hands them to the link to its entry. */
final class PacketPost {
    /** One of the client's entries, and the random address under which that mix knows the current link. */
    record Door(Entrance entrance, AtomicReference<GlobalId> address) {}

    /** A reply block, and the mixes that it depends on. */
    record Block(ReplyCoder.Created created, List<GlobalId> route) {}

    private final ClientParts parts;
    private final PacketRecoding<?> scheme;
    private final Routes routes;
    private final Planner planner;
    private final Optional<ReplyBlocks> replies;
    private volatile NetworkView view = NetworkView.NONE;

    PacketPost(ClientParts parts, PacketRecoding<?> scheme) {
        this.parts = parts;
        this.scheme = scheme;
        routes = new Routes(parts.scope(), parts.network());
        planner = new Planner(parts.scope(), parts.network());
        boolean oneWay = parts.network().sockets() == NetworkSettings.SocketType.ONE_WAY_DATAGRAMS;
        replies = oneWay
                ? Optional.empty()
                : scheme.replyCoder(parts.scope().random()).map(coder -> new ReplyBlocks(coder, planner));
    }

    NetworkView view() {
        return view;
    }

    void follow(NetworkView newView) {
        view = newView;
    }

    Routes routes() {
        return routes;
    }

    long epoch() {
        return planner.epoch();
    }

    int payloadSize() {
        return scheme.payloadSize();
    }

    Optional<ReplyBlocks> replies() {
        return replies;
    }

    Optional<List<GlobalId>> route(Door door, GlobalId end) {
        return door.entrance().mix().flatMap(entry -> routes.between(view, entry, end));
    }

    void send(Door door, GlobalId end, byte[] payload) {
        EntryLink link = door.entrance().link();
        attempt(() -> {
            Optional<List<Hop>> hops = route(door, end).flatMap(mixes -> planner.hops(view, mixes, true));
            if (link == null || hops.isEmpty()) {
                throw new RefusedException("no-route");
            }
            Message packet = Message.packet(payload);
            packet.setRoute(hops.get());
            scheme.wrap(packet, parts.scope().random());
            link.send(List.of(new Frame(Frame.Type.DATA, 0, packet.payload())));
            return Optional.empty();
        });
    }

    /** A block by which that mix can answer, or empty if there is no route. */
    Optional<Block> replyBlock(Door door, GlobalId from, ReplyBlocks.Recipient recipient) {
        return attempt(() -> {
            Optional<List<GlobalId>> route = route(door, from);
            if (route.isEmpty() || replies.isEmpty()) {
                return Optional.empty();
            }
            return replies.get()
                    .create(
                            view,
                            route.get(),
                            Objects.requireNonNull(door.address().get()),
                            recipient)
                    .map(created -> new Block(created, route.get()));
        });
    }

    void receive(byte[] packet) {
        attempt(() -> {
            replies.orElseThrow(() -> new RefusedException("unexpected-frame")).receive(packet);
            return Optional.empty();
        });
    }

    private interface Step<T> {
        Optional<T> run() throws RefusedException;
    }

    /** Whatever goes wrong costs one packet. */
    private <T> Optional<T> attempt(Step<T> step) {
        try {
            return step.run();
        } catch (RefusedException e) {
            parts.counters().drop(e.reason());
        } catch (RuntimeException e) {
            parts.counters().fault(parts.network().recoding().name(), e);
            parts.counters().drop("plug-in-fault");
        }
        return Optional.empty();
    }
}
