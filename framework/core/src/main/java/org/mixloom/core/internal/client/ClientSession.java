package org.mixloom.core.internal.client;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Timer;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.socket.ResetCause;
import org.mixloom.api.strategy.SenderContext.Backlog;
import org.mixloom.core.internal.packet.Envelope;
import org.mixloom.core.internal.socket.Session;
import org.mixloom.core.internal.socket.SocketHost;

/** A client's end of a session over packets, known to one mix by a random identifier that no other node sees. */
final class ClientSession {
    /** What a session is for. Sockets share one only if all of this is the same. */
    record Purpose(String isolation, boolean replies, boolean lone) {}

    /** The client that the session belongs to. */
    interface Owner {
        void backlogChanged(ClientSession session);

        void received(ClientSession session, boolean padding);

        /** The session has ended. If the mix should hear of it, it still has that one packet to send. */
        void ended(ClientSession session);
    }

    final Purpose purpose;
    final PacketPost.Door door;
    final GlobalId mix;
    boolean usedLately = true;

    private final SocketHost host;
    private final PacketPost post;
    private final Owner owner;
    private final GlobalId id;
    private final Session session;
    private final @Nullable BlockSupply supply;
    private final List<Runnable> whenSent = new ArrayList<>(1);
    private final long idlePatience;
    private OptionalInt incarnation = OptionalInt.empty();
    private @Nullable Timer silence;
    private long patience;
    private long lastNews;
    private boolean probeDue;
    private boolean sentBlocksLast;
    private boolean started;
    private boolean ended;
    private boolean goodbyeDue;

    ClientSession(SocketHost host, PacketPost post, Owner owner, Purpose purpose, PacketPost.Door door, GlobalId mix) {
        this.host = host;
        this.post = post;
        this.owner = owner;
        this.purpose = purpose;
        this.door = door;
        this.mix = mix;
        id = GlobalId.random(host.scope().random());
        session = Session.atClient(
                host,
                () -> owner.backlogChanged(this),
                () -> host.scope().lane().execute(() -> end(true)));
        supply = post.replies()
                .filter(unused -> purpose.replies())
                .map(replies -> new BlockSupply(host, post, replies, purpose.lone()))
                .orElse(null);
        patience = Envelope.firstPatienceNanos(host.network());
        idlePatience = Math.max(
                patience,
                Math.min(
                        Session.KEEP_ALIVE.toNanos() / 2, host.network().epoch().toNanos() / 5));
    }

    Session session() {
        return session;
    }

    /** Runs the task once the backlog has next been emptied, or the session has ended. */
    void whenSent(Runnable task) {
        whenSent.add(task);
    }

    Backlog backlog() {
        if (door.entrance().link() == null) {
            return Backlog.EMPTY;
        }
        if (ended) {
            return goodbyeDue ? Backlog.READY : Backlog.EMPTY;
        }
        return started && supply != null && (probeDue || supply.needsRefill()) ? Backlog.READY : session.backlog();
    }

    /** Sends one packet: the session's next cell, and reply blocks in whatever room that leaves. */
    void send() {
        if (ended) {
            goodbyeDue = false;
            post.send(
                    door,
                    mix,
                    new Envelope.Request(id, purpose.lone(), false, true, 0, 0, List.of(), Envelope.noCell())
                            .toPayload(post.payloadSize()));
            return;
        }
        // A session whose cells are all full would otherwise never get a block out.
        boolean blocksOnly = started
                && supply != null
                && !sentBlocksLast
                && (probeDue || (supply.needsRefill() && supply.stock().isRunningOut()));
        boolean hasCell = !blocksOnly && session.backlog() != Backlog.EMPTY;
        ByteBuffer cell = hasCell ? Envelope.cell(host.cellSize(), session::write) : Envelope.noCell();
        boolean probe = probeDue && !hasCell;
        long firstSerial = supply == null ? 0 : supply.stock().nextSerial();
        List<Bytes> blocks = supply == null
                ? List.of()
                : supply.make(door, mix, host.cellSize() - cell.remaining(), probe ? 1 : 0, this::receive);
        long floor = supply == null ? 0 : supply.stock().floor();
        post.send(
                door,
                mix,
                new Envelope.Request(id, purpose.lone(), probe, false, floor, firstSerial, blocks, cell)
                        .toPayload(post.payloadSize()));
        started = true;
        sentBlocksLast = !hasCell;
        probeDue &= !probe;
        if (supply != null) {
            listenFor(hasCell ? Envelope.firstPatienceNanos(host.network()) : patience, probe);
        }
        if (session.backlog() == Backlog.EMPTY) {
            runWhenSent();
        }
    }

    /** Replaces the reply blocks that pass any of these mixes. */
    void avoid(Predicate<GlobalId> lost) {
        if (supply != null) {
            supply.replaceThrough(lost);
        }
    }

    void end(boolean tellMix) {
        if (ended) {
            return;
        }
        ended = true;
        goodbyeDue = tellMix && started && !purpose.lone();
        if (silence != null) {
            silence.cancel();
        }
        if (supply != null) {
            supply.close();
        }
        owner.ended(this);
        session.fail(ResetCause.PATH_BROKEN);
        runWhenSent();
    }

    private void receive(GlobalId block, byte[] payload) throws RefusedException {
        Envelope.Reply reply = Envelope.Reply.read(ByteBuffer.wrap(payload));
        if (reply.gone() || incarnation.orElse(reply.incarnation()) != reply.incarnation()) {
            end(!reply.gone());
            return;
        }
        incarnation = OptionalInt.of(reply.incarnation());
        BlockSupply blocks = Objects.requireNonNull(supply);
        blocks.report(block, reply);
        boolean quiet = !reply.waiting() && (purpose.lone() || (!reply.cell().hasRemaining() && reply.stock() > 1));
        if (quiet) {
            blocks.stock().relax();
        }
        listenFor(quiet ? idlePatience : Envelope.firstPatienceNanos(host.network()), true);
        try {
            owner.received(this, !session.read(reply.cell()));
        } catch (RefusedException e) {
            end(true);
            throw e;
        }
    }

    /** After this much silence from the mix, a probe brings it a block and asks how many it has. */
    private void listenFor(long nanos, boolean fromNow) {
        if (fromNow || silence == null || nanos < patience) {
            lastNews = host.scope().now();
        }
        if (silence != null && nanos < patience) {
            silence.cancel();
            silence = null;
        }
        patience = nanos;
        if (silence == null) {
            checkAfter(nanos);
        }
    }

    private void checkAfter(long nanos) {
        silence = host.scope().lane().schedule(nanos + host.scope().random().nextLong(patience / 4), () -> {
            long left = lastNews + patience - host.scope().now();
            silence = null;
            if (left > 0) {
                checkAfter(left);
                return;
            }
            patience = Math.min(idlePatience, 2 * patience);
            probeDue = true;
            owner.backlogChanged(this);
        });
    }

    private void runWhenSent() {
        whenSent.forEach(host.scope().lane()::execute);
        whenSent.clear();
    }
}
