package org.mixloom.core.internal.client;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Capability;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Hop;
import org.mixloom.api.MixInfo;
import org.mixloom.api.recoding.ChannelCoder;
import org.mixloom.api.recoding.ChannelRecoding;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.support.Alarm;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.directory.NetworkView;
import org.mixloom.core.internal.driver.Backoff;
import org.mixloom.core.internal.driver.DropReason;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.padding.LineGauge;
import org.mixloom.core.internal.route.Planner;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.socket.ClientSockets;
import org.mixloom.core.internal.socket.SessionFactory;
import org.mixloom.core.internal.socket.SessionSource;
import org.mixloom.core.internal.timing.Timeouts;

/**
 * A client on a cascade of channels, with one channel for each isolation label and period. The one for no label is
 * always open, so that the first connection is quick and a sender that pads does so while the user is idle.
 */
final class ChannelClient implements ClientStack, SessionSource, EntryLink.Listener {
    private static final int MAX_CHANNELS = 1024;
    private static final int MAX_UNPROVEN = 32;

    private final Scope scope;
    private final NetworkSettings network;
    private final ChannelRecoding<?> scheme;
    private final SessionFactory factory;
    private final ClientSockets sockets;
    private final EntryConnection entry;
    private final Planner planner;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final Map<ClientChannel.Use, ClientChannel> byUse = new LinkedHashMap<>();
    private final Long2ObjectMap<ClientChannel> byId = new Long2ObjectOpenHashMap<>(2);
    private final Backoff backoff = new Backoff();
    private final Alarm retry;
    private final Periods periods;
    private final Renewal renewal;
    private final StrandedSessions stranded;
    private final @Nullable SpareChannel spare;
    private final @Nullable ExtraChannels extras;
    private final LineGauge line;
    private volatile NetworkView view = NetworkView.NONE;
    private int unproven;
    private int timeOutsInARow;

    private boolean closed;

    ChannelClient(
            Scope scope,
            NetworkSettings network,
            SessionFactory factory,
            ChannelRecoding<?> scheme,
            EntryConnection.Factory entries,
            Optional<Integer> extraChannels,
            LineGauge line) {
        this.line = line;
        this.factory = factory;
        this.scheme = scheme;
        this.scope = scope;
        this.network = network;

        sockets = factory.clientSockets(this, () -> view.up());
        planner = new Planner(scope, network);
        retry = scope.alarm(this::carryOn);
        periods = new Periods(scope, network);
        stranded = new StrandedSessions(scope, network, new Resumes());
        spare = network.keepsSpareChannel() ? new SpareChannel(scope, periods, this::openSpare) : null;
        extras = network.pads() ? new ExtraChannels(scope, network, extraChannels, periods, new Places()) : null;
        renewal = new Renewal(scope, periods, spare, new Renewed());
        entry = entries.create(0, this);
        renewal.start();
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
    public void follow(NetworkView newView) {
        view = newView;
        entry.follow(newView);
        backoff.reset();
        stranded.retrySoon();
        carryOn();
    }

    @Override
    public void moved() {
        entry.moved();
    }

    @Override
    public void close() {
        closed = true;
        renewal.close();
        sockets.close();
        Optional.ofNullable(spare).ifPresent(SpareChannel::close);
        for (ClientChannel channel : List.copyOf(byUse.values())) {
            channel.end.sayFarewell();
            end(channel, false);
        }
        stranded.close();
        if (network.resumesChannels()) {
            // The link gets a turn to send the farewells.
            scope.lane().execute(entry::close);
        } else {
            entry.close();
        }
    }

    @Override
    public Answer sessionFor(Destination destination, Set<DatagramOption> options) {
        List<GlobalId> cascade = cascade();
        Optional<MixInfo> last = cascade.isEmpty() ? Optional.empty() : view.info(cascade.get(cascade.size() - 1));
        if (last.isEmpty()) {
            return Missing.NOT_YET;
        }
        if (!destination.mix().test(last.get())) {
            return Missing.NO_SUCH_MIX;
        }
        var use = new ClientChannel.Use(destination.isolation(), periods.current());
        if (stranded.holds(use) || (extras != null && !extras.admits(use, Optional.ofNullable(byUse.get(use))))) {
            return Missing.NOT_YET;
        }
        ClientChannel channel =
                spare == null || use.isShared() || byUse.containsKey(use) ? channelFor(use) : takeSpare(use, spare);
        if (channel == null) {
            return Missing.NOT_YET;
        }
        channel.usedLately = true;
        return new Found(channel.end.session(), channel.proven, Runnable::run);
    }

    @Override
    public boolean lostItsLinkSince(long time) {
        return entry.lostItsLinkSince(time);
    }

    @Override
    public boolean offersUnlinkability() {
        return false;
    }

    @Override
    public void opened(EntryLink link) {
        if (network.resumesChannels() && ready.isDone()) {
            retry.setIn(stranded.soon());
            stranded.retrySoon();
        }
        carryOn();
    }

    @Override
    public void received(List<Frame> frames) {
        var touched = new LinkedHashSet<ClientChannel>();
        for (Frame frame : frames) {
            ClientChannel channel = byId.get(frame.channel());
            if (channel == null) {
                scope.counters().drop(DropReason.CHANNEL_CLOSED, frame.type() == Frame.Type.CLOSE ? 0 : 1);
            } else if (frame.type() == Frame.Type.CLOSE) {
                broke(channel, false);
            } else {
                switch (channel.receive(frame.bytes())) {
                    case TAKEN -> {
                        touched.add(channel);
                        if (!channel.proven && channel.end.session().heardFromPeer()) {
                            answered(channel);
                        }
                    }
                    case CHANNEL_BROKEN -> broke(channel, true);
                    case SESSION_OVER -> end(channel, true);
                }
            }
        }
        touched.forEach(channel -> channel.end.finishBatch());
    }

    @Override
    public void closed(EntryLink link) {
        byUse.values().stream()
                .filter(channel -> channel.link.equals(link))
                .toList()
                .forEach(channel -> broke(channel, false));
    }

    private List<GlobalId> cascade() {
        return entry.mix()
                .filter(mix -> view.hasRouteLength(mix, network.topology(), network.routeLength()))
                .map(view::groupWith)
                .orElse(List.of());
    }

    private void carryOn() {
        channelFor(shared());
        sockets.retry();
    }

    private ClientChannel.Use shared() {
        return ClientChannel.Use.shared(periods.current());
    }

    private @Nullable ClientChannel takeSpare(ClientChannel.Use use, SpareChannel spares) {
        ClientChannel channel = byUse.remove(ClientChannel.Use.spare(use.period()));
        if (channel != null) {
            channel.use = use;
            byUse.put(use, channel);
        } else {
            channel = channelFor(use);
        }
        if (channel != null) {
            spares.wanted();
        }
        return channel;
    }

    /** Not before the route is known to work. Each channel that comes through asks again. */
    private void openSpare(long period) {
        ClientChannel shared = byUse.get(shared());
        if (shared != null && shared.proven && channels() < MAX_CHANNELS) {
            channelFor(ClientChannel.Use.spare(period));
        }
    }

    private @Nullable ClientChannel channelFor(ClientChannel.Use use) {
        ClientChannel known = byUse.get(use);
        if (known != null || retry.isSet() || stranded.holds(use) || !mayOpen() || !makeRoom()) {
            return known;
        }
        ClientChannel channel = open(use);
        if (channel != null) {
            renewal.retireLater(channel);
        }
        return channel;
    }

    private boolean mayOpen() {
        return entry.link() != null && !closed && unproven < MAX_UNPROVEN;
    }

    private @Nullable ClientChannel open(ClientChannel.Use use) {
        EntryLink link = entry.link();
        List<GlobalId> cascade = cascade();
        Optional<List<Hop>> route = cascade.isEmpty() ? Optional.empty() : planner.hops(view, cascade, true);
        try {
            return link == null || route.isEmpty() ? null : open(use, link, cascade, route.get());
        } catch (RefusedException e) {
            scope.counters().drop(e.reason());
        } catch (RuntimeException e) {
            scope.counters().fault(network.recoding().name(), e);
        }
        backOff();
        return null;
    }

    private boolean makeRoom() {
        if (channels() >= MAX_CHANNELS) {
            byUse.values().stream()
                    .filter(ClientChannel::isUnused)
                    .findFirst()
                    .ifPresent(channel -> end(channel, true));
        }
        return channels() < MAX_CHANNELS;
    }

    /** A session that waits to resume keeps its place. */
    private long channels() {
        return byUse.size() + stranded.waiting();
    }

    private ClientChannel open(ClientChannel.Use use, EntryLink link, List<GlobalId> cascade, List<Hop> route)
            throws RefusedException {
        ChannelCoder coder = scheme.open(route, scope.random(), scope.driver().spareArrays());
        long id;
        do {
            id = scope.random().nextLong();
        } while (id == 0 || byId.containsKey(id));
        var channel =
                new ClientChannel(scope, network, factory, link, id, use, cascade, coder, broken -> end(broken, true));
        byUse.put(use, channel);
        byId.put(id, channel);
        unproven++;
        tellLine();
        awaitProof(channel);
        channel.start();
        return channel;
    }

    /** A set-up is never sent twice: if no answer comes, a new channel takes its place. */
    private void awaitProof(ClientChannel channel) {
        Duration usual = Timeouts.setUp(network);
        boolean streams = network.sockets() == NetworkSettings.SocketType.STREAMS;
        if (network.sockets() == NetworkSettings.SocketType.ONE_WAY_DATAGRAMS) {
            channel.after(usual.toNanos(), () -> prove(channel));
            working();
        } else if (network.strategy().has(Capability.MAY_HOLD_FOREVER) && !streams) {
            // The answer may need other traffic, this client's included, to push it through the pools.
            working();
        } else {
            boolean patient = network.orderedAndReliable() || network.strategy().has(Capability.MAY_HOLD_FOREVER);
            long allowance = network.roundTripAllowance().toNanos();
            channel.after(
                    patient ? allowance : Math.min(allowance, usual.toNanos() << Math.min(4, timeOutsInARow / 2)),
                    () -> {
                        timeOutsInARow++;
                        scope.counters().count("set-ups-timed-out", 1);
                        broke(channel, true);
                    });
        }
    }

    /** The last mix has spoken on a channel that is not yet in use. */
    private void answered(ClientChannel channel) {
        StrandedSessions.Stranded session = channel.resuming;
        if (session == null) {
            prove(channel);
        } else if (!channel.end.carried().equals(session.session)) {
            session.claimOn(channel.end);
        } else if (!session.session.resumable().awaitsAnswer()) {
            channel.resuming = null;
            channel.resumes = session.resumes;
            channel.retiresAt = session.retiresAt;
            session.resumed();
            renewal.retireLater(channel);
            prove(channel);
        }
    }

    private void prove(ClientChannel channel) {
        channel.prove();
        unproven--;
        tellLine();
        timeOutsInARow = 0;
        backoff.reset();
        renewal.watch(channel);
        channel.end.wake();
        working();
        sockets.retry();
        if (spare != null && !byUse.containsKey(ClientChannel.Use.spare(periods.current()))) {
            spare.replenish();
        }
    }

    /** One channel counts even before it has come through, since on a line that is full none may ever do so. */
    private void tellLine() {
        line.carries(Math.max(byId.size() - unproven, Math.min(1, byId.size())));
    }

    private void working() {
        entry.working(true);
        ready.complete(null);
    }

    /** The channel is lost, but its session need not be. */
    private void broke(ClientChannel channel, boolean tellEntry) {
        stranded.rescue(channel);
        end(channel, tellEntry);
    }

    private void end(ClientChannel channel, boolean tellEntry) {
        if (!byId.remove(channel.id, channel)) {
            return;
        }
        byUse.remove(channel.use);
        channel.cancelTimers();
        if (tellEntry) {
            channel.end.sayFarewell();
            channel.link.sendFiller(Frame.Type.CLOSE, channel.id, new byte[0]);
        }
        if (channel.resuming != null && !closed) {
            channel.resuming.giveUp("refused");
        }
        channel.end.close();
        if (!channel.proven) {
            unproven--;
        }
        tellLine();
        if (channel.use.isSpare()) {
            Optional.ofNullable(spare).filter(unused -> !closed).ifPresent(SpareChannel::replenish);
            return;
        }
        boolean noneShared = channel.use.isShared() && !byUse.containsKey(shared());
        if (noneShared) {
            entry.working(false);
        }
        if (!channel.proven || noneShared) {
            backOff();
        }
    }

    private void backOff() {
        if (!retry.isSet() && !closed) {
            retry.setIn(backoff.nextNanos(scope.random()));
        }
    }

    private final class Renewed implements Renewal.Owner {
        @Override
        public void periodBegan() {
            carryOn();
        }

        @Override
        public void open(ClientChannel.Use use) {
            channelFor(use);
        }

        @Override
        public void close(ClientChannel channel) {
            end(channel, true);
        }
    }

    private final class Places implements ExtraChannels.Owner {
        @Override
        public Collection<ClientChannel> channels() {
            return byUse.values();
        }

        @Override
        public long stranded() {
            return stranded.waiting();
        }

        @Override
        public void close(ClientChannel channel) {
            end(channel, true);
        }

        @Override
        public void retry() {
            sockets.retry();
        }
    }

    private final class Resumes implements StrandedSessions.Channels {
        @Override
        public List<GlobalId> cascade() {
            return ChannelClient.this.cascade();
        }

        @Override
        public boolean openFor(StrandedSessions.Stranded session) {
            ClientChannel channel = mayOpen() ? open(session.use) : null;
            if (channel != null) {
                channel.resuming = session;
            }
            return channel != null;
        }

        @Override
        public void givenUp(StrandedSessions.Stranded session) {
            Optional.ofNullable(byUse.get(session.use)).ifPresent(channel -> end(channel, true));
            backOff();
        }
    }
}
