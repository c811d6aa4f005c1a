package org.mixloom.core.internal.mix;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.mixloom.api.Bytes;
import org.mixloom.api.Direction;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Message;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.recoding.ReplyCoder;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.packet.Envelope;
import org.mixloom.core.internal.queue.LayerQueue;
import org.mixloom.core.internal.socket.PortTable;
import org.mixloom.core.internal.socket.Session;
import org.mixloom.core.internal.socket.SocketHost;

/** Layer 4 at a mix where packets end: sorts them into sessions, and answers by reply blocks. */
final class PacketExit implements Exit.Terminal {
    private static final int REMEMBERED_CLOSES = 65_536;

    private final MixParts parts;
    private final SocketHost host;
    private final PortTable ports;
    private final MixLoops loops;
    private final Optional<ReplyCoder> coder;
    private final int blockSize;
    private final LayerQueue<Message> intake;
    // Both in the order of their last use.
    private final Map<GlobalId, ExitSession> lasting = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<GlobalId, ExitSession> lone = new LinkedHashMap<>(16, 0.75f, true);
    // So that a late copy of a session's first packet does not open its streams again.
    private final Set<GlobalId> closed = new LinkedHashSet<>();
    private long stocked;
    private boolean sweeping;

    PacketExit(MixParts parts, Scope scope, PortTable ports, PacketRecoding<?> scheme) {
        this.parts = parts;
        this.ports = ports;
        loops = new MixLoops(parts, scope, scheme);
        host = new SocketHost(scope, parts.network(), parts.budget(), scheme.payloadSize() - Envelope.OVERHEAD);
        coder = scheme.replyCoder(scope.random());
        blockSize = coder.map(ReplyCoder::blockSize).orElse(0);
        intake = parts.intake().queue(0, Direction.REQUEST);
    }

    @Override
    public void start(Mixing mixing) {
        loops.start(mixing);
    }

    @Override
    public void receive(List<Message> batch) {
        var touched = new LinkedHashSet<ExitSession>();
        for (Message packet : batch) {
            try {
                ByteBuffer in = ByteBuffer.wrap(packet.payload());
                switch (Envelope.Purpose.read(in)) {
                    case DROP -> parts.counters().count("cover-received", 1);
                    case MIX_LOOP -> loops.returned(GlobalId.read(in));
                    case LOOP ->
                        replyIfRoom(
                                Bytes.of(Arrays.copyOfRange(packet.payload(), 1, 1 + blockSize)),
                                new byte[payloadSize()]);
                    case SESSION -> receive(Envelope.Request.read(in, blockSize), touched);
                }
            } catch (RefusedException e) {
                parts.counters().drop(e.reason());
            }
        }
        touched.forEach(ExitSession::finishBatch);
        trimStocks();
    }

    @Override
    public void close() {
        loops.stop();
        List.copyOf(lasting.values()).forEach(ExitSession::close);
        List.copyOf(lone.values()).forEach(ExitSession::close);
    }

    boolean hasRoom(Runnable wake) {
        return intake.hasRoom(wake);
    }

    void stockChanged(int blocks) {
        stocked += blocks;
    }

    int payloadSize() {
        return parts.scheme().payloadSize();
    }

    /** A block's first hop is this mix, so that a reply waits in its pool like every other packet. */
    void reply(Bytes block, byte[] payload) {
        try {
            Message reply = coder.orElseThrow(() -> new RefusedException("bad-reply-block"))
                    .reply(block, payload);
            if (!parts.placement().self().equals(reply.nextHop())) {
                throw new RefusedException("bad-reply-block");
            }
            intake.put(List.of(Message.packet(reply.payload())));
        } catch (RefusedException e) {
            parts.counters().drop(e.reason());
        } catch (RuntimeException e) {
            parts.counters().fault(parts.network().recoding().name(), e);
            parts.counters().drop("plug-in-fault");
        }
    }

    /** A session has ended. One that has no replies cannot be told so, and may simply begin again. */
    void forget(GlobalId id, boolean hadReplies) {
        lasting.remove(id);
        lone.remove(id);
        if (hadReplies && closed.add(id) && closed.size() > REMEMBERED_CLOSES) {
            closed.remove(closed.iterator().next());
        }
    }

    private void receive(Envelope.Request request, Set<ExitSession> touched) throws RefusedException {
        GlobalId id = request.session();
        ExitSession session = lasting.getOrDefault(id, lone.get(id));
        if (request.close()) {
            if (session != null) {
                session.close();
            } else {
                // It may have overtaken the session's first packet.
                forget(id, true);
            }
            return;
        }
        if (session == null && closed.contains(id)) {
            if (!request.blocks().isEmpty()) {
                replyIfRoom(
                        request.blocks().get(0),
                        new Envelope.Reply(0, 0, 0, false, true, Envelope.noCell()).toPayload(payloadSize()));
            }
            throw new RefusedException("session-closed");
        }
        if (session == null) {
            makeRoom();
            session = new ExitSession(host, this, ports, id, request.lone());
            (request.lone() ? lone : lasting).put(id, session);
            sweepLater();
        }
        touched.add(session);
        session.receive(request);
    }

    /** Refusing instead would let a trickle of sessions that say nothing keep everybody out. */
    private void makeRoom() {
        if (lasting.size() + lone.size() >= parts.env().resources().maxChannels()) {
            parts.counters().count("sessions-evicted", 1);
            Stream.concat(
                            lone.values().stream().limit(1),
                            lasting.values().stream().limit(1))
                    .min(Comparator.comparingLong(ExitSession::lastHeard))
                    .ifPresent(ExitSession::close);
        }
    }

    /** Reply blocks wait by design, so their age says nothing. Over a quarter of the budget, the largest stocks are cut. */
    private void trimStocks() {
        long most = parts.budget().limit() / 4 / (blockSize + 2 * LayerQueue.ITEM_OVERHEAD);
        if (stocked <= most) {
            return;
        }
        List<ExitSession> all =
                Stream.concat(lone.values().stream(), lasting.values().stream()).toList();
        for (int level = ExitSession.MAX_STOCK / 2; stocked > most - most / 4; level /= 2) {
            for (ExitSession session : all) {
                session.trimStock(level);
            }
        }
    }

    private void replyIfRoom(Bytes block, byte[] payload) {
        if (intake.isFull()) {
            parts.counters().drop("overloaded");
        } else {
            reply(block, payload);
        }
    }

    private void sweepLater() {
        if (!sweeping && !(lasting.isEmpty() && lone.isEmpty())) {
            sweeping = true;
            host.scope().lane().schedule(Session.KEEP_ALIVE.toNanos() / 4, () -> {
                Duration allowance = parts.network().roundTripAllowance();
                // A datagram that is still being resent must find its session, or it would arrive twice.
                Duration resending = allowance.plusNanos(host.path().giveUpAfter());
                closeSilent(lone, resending);
                closeSilent(lasting, resending.plus(Session.KEEP_ALIVE.multipliedBy(5)));
                sweeping = false;
                sweepLater();
            });
        }
    }

    private void closeSilent(Map<GlobalId, ExitSession> sessions, Duration silence) {
        long now = host.scope().now();
        sessions.values().stream()
                .takeWhile(session -> now - session.lastHeard() > silence.toNanos())
                .toList()
                .forEach(ExitSession::close);
    }
}
