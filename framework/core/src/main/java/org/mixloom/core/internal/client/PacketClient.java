package org.mixloom.core.internal.client;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.mixloom.api.Capability;
import org.mixloom.api.Direction;
import org.mixloom.api.GlobalId;
import org.mixloom.api.MixInfo;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.client.PacketSessions.Use;
import org.mixloom.core.internal.directory.NetworkView;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.packet.ClientSession;
import org.mixloom.core.internal.padding.LineGauge;
import org.mixloom.core.internal.route.Routes;
import org.mixloom.core.internal.sender.SenderHost;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.socket.ClientSockets;
import org.mixloom.core.internal.socket.SessionFactory;
import org.mixloom.core.internal.socket.SessionSource;

/** A client whose messages are packets: finds each socket a mix that fits, and a session there. */
final class PacketClient implements ClientStack, SessionSource, ClientSession.Owner {
    private final Scope scope;
    private final NetworkSettings network;

    private final SessionFactory factory;
    private final PacketSender packets;
    private final ClientSockets sockets;
    private final PacketOutflow outflow;
    private final SenderHost sender;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final EntrySlots entries;
    private final Set<ClientSession> undelivered = new LinkedHashSet<>();
    private final PacketSessions sessions;
    private final Periods periods;
    private final LineGauge line;

    PacketClient(
            Scope scope,
            NetworkSettings network,
            SessionFactory factory,
            PacketRecoding<?> scheme,
            Routes routes,
            EntryConnection.Factory connections,
            boolean everyEntry,
            Duration linkAllowance,
            LineGauge line) {
        this.line = line;
        periods = new Periods(scope, network);
        this.factory = factory;

        this.scope = scope;
        this.network = network;

        packets = new PacketSender(scope, network, scheme, routes);
        entries = new EntrySlots(
                routes,
                index -> new EntrySlot(
                        connections.create(index, new SlotListener(index)), GlobalId.random(scope.random())),
                everyEntry ? Optional.of(network.topology()) : Optional.empty());
        sockets = factory.clientSockets(this, () -> packets.view().up());
        outflow = new PacketOutflow(scope, network, packets, entries, linkAllowance);
        sender = factory.sender(Direction.REQUEST, outflow);
        sessions = new PacketSessions(scope, network, sockets::retry);
        scope.lane().execute(sender::start);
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
        NetworkView old = packets.view();
        packets.follow(view);
        entries.follow(view);
        sessions.follow(old, view);
        resume();
    }

    @Override
    public void moved() {
        entries.all().forEach(slot -> slot.connection.moved());
    }

    @Override
    public void close() {
        sockets.close();
        sender.end();
        line.carries(0);
        sessions.all().keySet().forEach(session -> session.end(false));
        entries.all().forEach(slot -> slot.connection.close());
    }

    @Override
    public Answer sessionFor(Destination destination, Set<DatagramOption> options) {
        boolean connectionless = !options.contains(DatagramOption.CONNECTION_BASED);
        boolean replies = options.stream().anyMatch(PacketClient::needsReplies);
        var purpose = new ClientSession.Purpose(destination.isolation(), replies, connectionless);
        return (connectionless ? Optional.<Answer>empty() : shared(purpose, destination))
                .orElseGet(() -> open(purpose, destination));
    }

    @Override
    public boolean lostItsLinkSince(long time) {
        return entries.usual().stream().anyMatch(slot -> slot.connection.lostItsLinkSince(time));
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
        sessions.remove(session);
        backlogChanged(session);
    }

    /** Whether the option needs an answer, from the service or from Layer 4. */
    private static boolean needsReplies(DatagramOption option) {
        return switch (option) {
            case CONNECTION_BASED -> false;
            case DUPLEX, RELIABLE, ORDER_PRESERVING -> true;
        };
    }

    /** A session that is open already, for the same purpose and period, at a mix that fits. */
    private Optional<Answer> shared(ClientSession.Purpose purpose, Destination destination) {
        return sessions.lasting(purpose, periods.current())
                .filter(open -> serves(open.getValue(), destination) && wasDrawnFairly(open.getValue(), destination))
                .findFirst()
                .map(open -> found(open.getKey(), open.getValue()));
    }

    /** Whether a session's last mix fits, and is not cut off by marked links while another would do. */
    private boolean serves(Use use, Destination destination) {
        NetworkView view = packets.view();
        Optional<MixInfo> end = view.info(use.end).filter(destination.mix());
        Optional<MixInfo> entry = use.slot.connection.mix().flatMap(view::info);
        if (end.isEmpty() || entry.isEmpty() || packets.routes.isPassable(view, entry.get(), end.get())) {
            return end.isPresent();
        }
        return packets.routes.endsFor(view, entry.get(), destination.mix()).stream()
                .noneMatch(other -> packets.routes.isPassable(view, entry.get(), other));
    }

    /**
     * Whether the session's mix was drawn from all that this destination could have. Otherwise a page could name a port
     * that one exit alone accepts, and so draw the user's other traffic there.
     */
    private boolean wasDrawnFairly(Use use, Destination destination) {
        NetworkView view = packets.view();
        return use.start.connection.mix().flatMap(view::info).stream()
                .flatMap(entry -> packets.routes.endsFor(view, entry, destination.mix()).stream())
                .allMatch(end -> use.drawnFrom.contains(end.id()));
    }

    private Answer open(ClientSession.Purpose purpose, Destination destination) {
        NetworkView view = packets.view();
        Routes routes = packets.routes;
        EntrySlots.Start start =
                entries.next(view).filter(next -> works(next.slot())).orElse(null);
        if (start == null) {
            return Missing.NOT_YET;
        }
        List<MixInfo> ends = routes.endsFor(view, start.mix(), destination.mix());
        if (ends.isEmpty()) {
            return routes.reachesAnyMix() && mayBeDown(destination, view) ? Missing.NOT_YET : Missing.NO_SUCH_MIX;
        }
        MixInfo end = routes.end(view, start.mix(), ends).orElse(null);
        if (end == null) {
            return Missing.NOT_YET;
        }
        EntrySlot slot =
                routes.reachesAnyMix() && !end.independentOf(start.mix()) ? entries.otherFor(end, view) : start.slot();
        if (!slot.isOpen() || packets.route(slot, end.id()).isEmpty() || !sessions.makeRoom(purpose)) {
            return Missing.NOT_YET;
        }
        var session =
                new ClientSession(scope, network, factory, packets.way(slot, end.id()), packets.replies, this, purpose);
        var use = new Use(slot, end.id(), start.slot(), purpose.connectionless() ? List.of() : ends, periods.current());
        sessions.add(session, use);
        return found(session, use);
    }

    private static Found found(ClientSession session, Use use) {
        use.lately = true;
        if (session.purpose().connectionless() && !session.purpose().replies()) {
            session.whenSent(() -> session.end(false));
        }
        return new Found(session.session(), true, session::whenSent);
    }

    private static boolean mayBeDown(Destination destination, NetworkView view) {
        return view.admitted().stream()
                .anyMatch(id -> view.info(id).isEmpty()
                        && destination.mix().test(new MixInfo(id, Optional.empty(), List.of())));
    }

    /** Whether the link to that entry is open, and enough mixes are up for a route from there. */
    private boolean works(EntrySlot slot) {
        NetworkView view = packets.view();
        List<MixInfo> ends = slot.connection
                .mix()
                .flatMap(view::info)
                .map(entry -> packets.routes.usualEnds(view, entry))
                .orElse(List.of());
        // A directory that the client fetched itself has no keys.
        return slot.isOpen()
                && ends.stream()
                        .filter(end -> view.descriptor(end.id())
                                .filter(mix -> !mix.keys().isEmpty())
                                .isPresent())
                        .anyMatch(end -> packets.route(slot, end.id()).isPresent());
    }

    private void resume() {
        for (EntrySlot slot : entries.all()) {
            // Only its own outage counts against an entry that could be paired with other mixes.
            slot.connection.working(packets.routes.reachesAnyMix() ? slot.isOpen() : works(slot));
        }
        if (!ready.isDone() && entries.usual().stream().allMatch(this::works)) {
            ready.complete(null);
        }
        line.carries(entries.anyOpen() ? 1 : 0);
        sessions.all().keySet().forEach(outflow::mayHaveBacklog);
        sender.wake();
        sockets.retry();
    }

    private final class SlotListener implements EntryLink.Listener {
        private final int index;

        SlotListener(int index) {
            this.index = index;
        }

        @Override
        public void opened(EntryLink link) {
            // An old address would let this entry recognise the client, and an earlier entry take its replies.
            GlobalId address = GlobalId.random(scope.random());
            EntrySlot slot = entries.all().get(index);
            slot.replyAddress = address;
            sessions.all().forEach((session, use) -> {
                if (use.slot.equals(slot)) {
                    session.avoid(mix -> true);
                    session.session().pathIsBack();
                }
            });
            register(link, address);
            resume();
        }

        @Override
        public void received(List<Frame> frames) {
            frames.forEach(frame -> packets.receive(frame.bytes()));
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
            if (packets.replies.isPresent() && link.isOpen()) {
                byte[] bytes = new byte[GlobalId.BYTES];
                address.write(ByteBuffer.wrap(bytes));
                link.sendFiller(Frame.Type.REGISTER, 0, bytes);
                if (!network.clientLink().has(Capability.RELIABLE)) {
                    scope.lane().schedule(Duration.ofSeconds(2).toNanos(), () -> register(link, address));
                }
            }
        }
    }
}
