package org.mixloom.core.internal.client;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Timer;
import org.mixloom.api.recoding.ChannelCoder;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.support.RateLimiter;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.driver.Counters;
import org.mixloom.core.internal.driver.DropReason;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.socket.ChannelEnd;
import org.mixloom.core.internal.socket.Session;
import org.mixloom.core.internal.socket.SessionFactory;

/** A client's end of one channel: wraps what its session sends, and unwraps what comes back. */
final class ClientChannel implements ChannelEnd.Below {
    /** The sockets that a channel takes: those with one isolation label that open in one of the {@link Periods}. */
    record Use(@Nullable String isolation, long period) {
        static Use shared(long period) {
            return new Use("", period);
        }

        /** For whichever label comes next. */
        static Use spare(long period) {
            return new Use(null, period);
        }

        boolean isShared() {
            return "".equals(isolation);
        }

        boolean isSpare() {
            return isolation == null;
        }
    }

    /** What a reply does to its channel. */
    enum Outcome {
        TAKEN,
        /** Any mix could have caused it, as it could a close. */
        CHANNEL_BROKEN,
        /** The last mix has broken the protocol, or no longer has the session. */
        SESSION_OVER
    }

    final long id;
    final List<GlobalId> cascade;
    final EntryLink link;
    final ChannelEnd end;
    Use use;

    // Whether the set-up is known, or on a one-way network taken, to have come through, and any resume is done.
    boolean proven;

    // The session that it was opened for, until that has resumed; and how often its session may still do so.
    StrandedSessions.@Nullable Stranded resuming;

    @Nullable
    RateLimiter resumes;

    Timer retirement = () -> {};
    OptionalLong retiresAt = OptionalLong.empty();

    boolean usedLately = true;

    private final Scope scope;
    private final Counters counters;
    private final UnaskedCells unasked;
    private final NetworkSettings network;
    private final ChannelCoder coder;
    private final long cellsBeforeProof;
    private final Consumer<ClientChannel> broken;
    private Timer timer = () -> {};
    private long cellsAtLastCheck;
    private long lastSent;

    ClientChannel(
            Scope scope,
            NetworkSettings network,
            SessionFactory factory,
            EntryLink link,
            long id,
            Use use,
            List<GlobalId> cascade,
            ChannelCoder coder,
            Consumer<ClientChannel> broken) {
        this.scope = scope;
        this.counters = scope.counters();
        unasked = new UnaskedCells(network, factory.cellSize(), scope.now());
        this.network = network;
        this.link = link;
        this.id = id;
        this.use = use;
        this.cascade = cascade;
        this.coder = coder;
        this.broken = broken;
        // Until then, cells may pile up at a mix that is still working on the set-up.
        cellsBeforeProof = network.channelWindow().bytes() / factory.cellSize();
        end = new ChannelEnd(factory, null, this);
    }

    void start() {
        link.send(coder.setUp().stream()
                .map(cell -> new Frame(Frame.Type.SET_UP, id, cell))
                .toList());
        end.startSending();
    }

    void prove() {
        proven = true;
        lastSent = scope.now();
    }

    /** Runs the task in place of any earlier one. */
    void after(long nanos, Runnable task) {
        timer.cancel();
        timer = scope.lane().schedule(nanos, task);
    }

    void cancelTimers() {
        retirement.cancel();
        timer.cancel();
    }

    /** Where cells can be lost, so can a close, and mixes end a channel that stays silent. */
    void keepAlive() {
        long now = scope.now();
        if (end.cellsSent() != cellsAtLastCheck) {
            cellsAtLastCheck = end.cellsSent();
            lastSent = now;
        } else if (!network.orderedAndReliable() && now - lastSent >= Session.KEEP_ALIVE.toNanos()) {
            end.session().nudge();
        }
    }

    /** Whether it belongs to an isolation label that has no socket on it. */
    boolean isUnused() {
        return proven && !use.isShared() && !use.isSpare() && end.session().isIdle();
    }

    Outcome receive(byte[] cell) {
        byte[] payload;
        try {
            payload = coder.unwrap(cell);
        } catch (RefusedException | RuntimeException e) {
            counters.lostIn(network.recoding().name(), e);
            return e instanceof RefusedException && !network.orderedAndReliable()
                    ? Outcome.TAKEN
                    : Outcome.CHANNEL_BROKEN;
        }
        try {
            boolean busy = !end.session().isIdle();
            if (!unasked.allows(!end.receive(payload), busy, scope.now())) {
                throw new RefusedException(DropReason.UNASKED_CELLS);
            }
            return Outcome.TAKEN;
        } catch (RefusedException e) {
            counters.drop(e.reason());
            return Outcome.SESSION_OVER;
        }
    }

    @Override
    public boolean hasRoom(Runnable wake) {
        return (proven || end.cellsSent() < cellsBeforeProof) && link.hasRoom(wake);
    }

    @Override
    public void send(List<byte[]> payloads) {
        var frames = new ArrayList<Frame>(payloads.size());
        try {
            for (byte[] payload : payloads) {
                frames.add(new Frame(Frame.Type.DATA, id, coder.wrap(payload)));
            }
        } catch (RefusedException e) {
            counters.drop(e.reason(), payloads.size() - frames.size());
        } catch (RuntimeException e) {
            counters.lostIn(network.recoding().name(), e);
        }
        unasked.sent(frames.size(), !end.session().isIdle(), scope.now());
        link.send(frames);
        if (frames.size() < payloads.size()) {
            // Nothing more may follow the gap, or a stream would go on without the missing bytes.
            close();
        }
    }

    @Override
    public void close() {
        broken.accept(this);
    }
}
