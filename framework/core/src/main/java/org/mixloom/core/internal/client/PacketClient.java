package org.mixloom.core.internal.client;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.mixloom.api.Capability;
import org.mixloom.api.Direction;
import org.mixloom.api.GlobalId;
import org.mixloom.api.MixInfo;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.directory.Descriptor;
import org.mixloom.core.internal.directory.NetworkView;
import org.mixloom.core.internal.packet.Envelope;
import org.mixloom.core.internal.socket.ClientSockets;
import org.mixloom.core.internal.socket.SenderHost;
import org.mixloom.core.internal.socket.SessionSource;
import org.mixloom.core.internal.socket.SocketHost;

/** A client whose messages are packets: finds each socket a mix that fits, and a session there. */
public final class PacketClient implements ClientStack, SessionSource, ClientSession.Owner {
    private static final int MAX_SESSIONS = 1024;
    private static final int MAX_LONE_SESSIONS = 4096;
    private static final long UPKEEP_INTERVAL = Duration.ofSeconds(15).toNanos();

    private final ClientParts parts;
    private final SocketHost host;
    private final PacketPost post;
    private final ClientSockets sockets;
    private final PacketOutflow outflow;
    private final SenderHost sender;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    // The second is opened only for a destination that the first is, or shares an operator with.
    private final List<PacketPost.Door> doors = new ArrayList<>();
    private final Set<ClientSession> lasting = new LinkedHashSet<>();
    private final Set<ClientSession> lone = new LinkedHashSet<>();
    private final Set<ClientSession> undelivered = new LinkedHashSet<>();
    private boolean upkeepDue;

    public PacketClient(ClientParts parts, PacketRecoding<?> scheme) {
        this.parts = parts;
        host = new SocketHost(parts.scope(), parts.network(), parts.budget(), scheme.payloadSize() - Envelope.OVERHEAD);
        post = new PacketPost(parts, scheme);
        sockets = new ClientSockets(host, this, () -> post.view().up());
        outflow = new PacketOutflow(parts, post, doors);
        sender = new SenderHost(host, Direction.REQUEST, outflow);
        addDoor();
        parts.scope().lane().execute(sender::start);
    }

    @Override
    public ClientSockets sockets() {
        return sockets;
    }

    @Override
    public CompletableFuture<Void> ready() {
        return ready;
    }

    @Override
    public void follow(NetworkView view) {
        NetworkView old = post.view();
        post.follow(view);
        doors.forEach(door -> door.entrance().follow(view));
        Predicate<GlobalId> lost = mix -> !view.descriptor(mix)
                .map(Descriptor::linkKey)
                .equals(old.descriptor(mix).map(Descriptor::linkKey));
        for (ClientSession session : sessions()) {
            if (lost.test(session.mix)) {
                session.end(false);
            } else {
                session.avoid(lost);
            }
        }
        resume();
    }

    @Override
    public void close() {
        sockets.close();
        sender.end();
        sessions().forEach(session -> session.end(false));
        doors.forEach(door -> door.entrance().close());
    }

    @Override
    public Answer sessionFor(Destination destination, Set<DatagramOption> options) {
        boolean connected = options.contains(DatagramOption.CONNECTION_BASED);
        // Every other option needs an answer, from the service or from Layer 4.
        boolean replies = options.size() > (connected ? 1 : 0);
        var purpose = new ClientSession.Purpose(destination.isolation(), replies, !connected);
        NetworkView view = post.view();
        for (ClientSession session : connected ? lasting : Set.<ClientSession>of()) {
            if (session.purpose.equals(purpose)
                    && view.info(session.mix).filter(destination.mix()).isPresent()) {
                return found(session);
            }
        }
        Optional<MixInfo> entry = doors.get(0).entrance().mix().flatMap(view::info);
        if (entry.isEmpty() || !works(doors.get(0))) {
            return Missing.NOT_YET;
        }
        List<MixInfo> fitting = post.routes().usualEnds(view, entry.get()).stream()
                .filter(destination.mix())
                .toList();
        if (fitting.isEmpty() && post.routes().reachesAnyMix()) {
            fitting = view.up().stream().filter(destination.mix()).toList();
            if (fitting.stream().anyMatch(entry.get()::independentOf)) {
                fitting = fitting.stream().filter(entry.get()::independentOf).toList();
            } else if (fitting.isEmpty() && mayBeDown(destination, view)) {
                return Missing.NOT_YET;
            }
        }
        if (fitting.isEmpty()) {
            return Missing.NO_SUCH_MIX;
        }
        MixInfo end = fitting.get(parts.scope().random().nextInt(fitting.size()));
        PacketPost.Door door =
                !post.routes().reachesAnyMix() || end.independentOf(entry.get()) ? doors.get(0) : secondDoor();
        if (door.entrance().link() == null || post.route(door, end.id()).isEmpty() || !makeRoom(purpose)) {
            return Missing.NOT_YET;
        }
        var session = new ClientSession(host, post, this, purpose, door, end.id());
        (purpose.lone() ? lone : lasting).add(session);
        upkeepLater();
        return found(session);
    }

    @Override
    public boolean offersUnlinkability() {
        return true;
    }

    @Override
    public void backlogChanged(ClientSession session) {
        outflow.mayHaveBacklog(session);
        sender.wake();
    }

    @Override
    public void received(ClientSession session, boolean padding) {
        undelivered.add(session);
        sender.received(padding);
    }

    @Override
    public void ended(ClientSession session) {
        lasting.remove(session);
        lone.remove(session);
        backlogChanged(session);
    }

    private Found found(ClientSession session) {
        session.usedLately = true;
        if (session.purpose.lone() && !session.purpose.replies()) {
            session.whenSent(() -> session.end(false));
        }
        return new Found(session.session(), true, session::whenSent);
    }

    private static boolean mayBeDown(Destination destination, NetworkView view) {
        return view.admitted().stream()
                .anyMatch(id -> view.info(id).isEmpty()
                        && destination.mix().test(new MixInfo(id, Optional.empty(), List.of())));
    }

    private boolean makeRoom(ClientSession.Purpose purpose) {
        if (purpose.lone()) {
            if (lone.size() >= MAX_LONE_SESSIONS) {
                lone.iterator().next().end(false);
            }
            return true;
        }
        if (lasting.size() >= MAX_SESSIONS) {
            lasting.stream()
                    .filter(session -> session.session().isIdle())
                    .findFirst()
                    .ifPresent(session -> session.end(true));
        }
        return lasting.size() < MAX_SESSIONS;
    }

    /** Whether the link to that entry is open, and enough mixes are up for a route from there. */
    private boolean works(PacketPost.Door door) {
        NetworkView view = post.view();
        List<MixInfo> ends = door.entrance()
                .mix()
                .flatMap(view::info)
                .map(entry -> post.routes().usualEnds(view, entry))
                .orElse(List.of());
        return door.entrance().link() != null
                && ends.stream().anyMatch(end -> post.route(door, end.id()).isPresent());
    }

    private void resume() {
        for (PacketPost.Door door : doors) {
            // Only its own outage counts against an entry that could be paired with other mixes.
            door.entrance()
                    .working(post.routes().reachesAnyMix() ? door.entrance().link() != null : works(door));
        }
        if (works(doors.get(0))) {
            ready.complete(null);
        }
        sessions().forEach(outflow::mayHaveBacklog);
        sender.wake();
        sockets.retry();
    }

    private void upkeepLater() {
        if (upkeepDue || (lasting.isEmpty() && lone.isEmpty())) {
            return;
        }
        upkeepDue = true;
        parts.scope().lane().schedule(UPKEEP_INTERVAL, () -> {
            for (ClientSession session : sessions()) {
                boolean idle = session.session().isIdle();
                if (idle && !session.usedLately) {
                    session.end(true);
                }
                session.usedLately = !idle;
            }
            upkeepDue = false;
            upkeepLater();
            sockets.retry();
        });
    }

    private List<ClientSession> sessions() {
        var all = new ArrayList<>(lasting);
        all.addAll(lone);
        return all;
    }

    private PacketPost.Door secondDoor() {
        if (doors.size() == 1) {
            addDoor().entrance().follow(post.view());
        }
        return doors.get(1);
    }

    private PacketPost.Door addDoor() {
        int slot = doors.size();
        var door = new PacketPost.Door(
                new Entrance(parts, slot, new DoorListener(slot)),
                new AtomicReference<>(GlobalId.random(parts.scope().random())));
        doors.add(door);
        return door;
    }

    private final class DoorListener implements EntryLink.Listener {
        private final int slot;

        DoorListener(int slot) {
            this.slot = slot;
        }

        @Override
        public void opened(EntryLink link) {
            // An old address would let this entry recognise the client, and an earlier entry take its replies.
            GlobalId address = GlobalId.random(parts.scope().random());
            PacketPost.Door door = doors.get(slot);
            door.address().set(address);
            sessions().stream()
                    .filter(session -> session.door.equals(door))
                    .forEach(session -> session.avoid(mix -> true));
            register(link, address);
            resume();
        }

        @Override
        public void received(List<Frame> frames) {
            frames.forEach(frame -> post.receive(frame.bytes()));
            for (ClientSession session : undelivered) {
                session.session().deliver();
                backlogChanged(session);
            }
            undelivered.clear();
        }

        @Override
        public void closed(EntryLink link) {
            resume();
        }

        /** A link that may lose the frame gets it again, at times that do not depend on the client's traffic. */
        private void register(EntryLink link, GlobalId address) {
            if (post.replies().isPresent() && link.isOpen()) {
                byte[] bytes = new byte[GlobalId.BYTES];
                address.write(ByteBuffer.wrap(bytes));
                link.send(List.of(parts.filler(Frame.Type.REGISTER, 0, bytes)));
                if (!parts.network().clientLink().has(Capability.RELIABLE)) {
                    parts.scope().lane().schedule(Duration.ofSeconds(2).toNanos(), () -> register(link, address));
                }
            }
        }
    }
}
