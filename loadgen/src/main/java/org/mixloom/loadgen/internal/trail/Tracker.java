package org.mixloom.loadgen.internal.trail;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Direction;
import org.mixloom.api.Message;
import org.mixloom.api.adversary.Node;
import org.mixloom.api.measure.Measure;
import org.mixloom.api.measure.MixPool;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.packet.PacketPayload;
import org.mixloom.loadgen.internal.traffic.MessageHead;
import org.mixloom.service.internal.mailbox.BoxMessage;

/** Puts what the taps on links and the probes in mixes see into one order of time. Any thread may call it. */
public final class Tracker {
    /** Messages that end in Layer 2 without a word, as when their channel closes, are forgotten beyond this many. */
    private static final int MAX_INSIDE = 4_000_000;

    private final LongSupplier clock;
    private final Measure measures;
    private final List<RunListener> listeners;
    private final InFlight inFlight;
    private final Exits exits = new Exits();
    private final BoxRequests boxRequests = new BoxRequests();
    // By the stamp of the message.
    private final Long2ObjectLinkedOpenHashMap<Journey.Visit> inside = new Long2ObjectLinkedOpenHashMap<>();
    private final int maxInside;
    private long stamps;
    private boolean finished;

    public Tracker(LongSupplier clock, Measure measures, List<RunListener> listeners, boolean sameArrays) {
        this(clock, measures, listeners, sameArrays, MAX_INSIDE);
    }

    Tracker(LongSupplier clock, Measure measures, List<RunListener> listeners, boolean sameArrays, int maxInside) {
        this.maxInside = maxInside;
        inFlight = new InFlight(sameArrays);
        this.clock = clock;
        this.measures = measures;
        this.listeners = listeners;
    }

    /** Ends the events, which nodes on real threads would go on causing. */
    public synchronized void finish() {
        finished = true;
    }

    public synchronized void connected(Node dialler, Node peer, boolean open) {
        if (!finished) {
            listeners.forEach(listener -> listener.connected(dialler, peer, open));
        }
    }

    public synchronized void delivered(MessageHead message, Node mix) {
        if (!finished) {
            Journey journey = exits.find(mix, message);
            if (journey != null) {
                measures.delivered(journey);
            }
            listeners.forEach(listener -> listener.delivered(message, mix, journey));
        }
    }

    /** A client is about to send this to a store. */
    public synchronized void asked(Node client, BoxMessage request) {
        boxRequests.add(client, request);
    }

    public synchronized void collected(MessageHead message) {
        if (!finished) {
            listeners.forEach(listener -> listener.collected(message));
        }
    }

    synchronized void dwelt(Node mix, long[] times, int count) {
        for (int at = 0; at < count && !finished; at += 2) {
            measures.dwelt(mix, times[at], times[at + 1]);
        }
    }

    synchronized void crossed(Node from, Node to, List<Frame> frames) {
        for (int index = 0; index < frames.size() && !finished; index++) {
            Frame frame = frames.get(index);
            measures.frame(from, to, frame.bytes().length);
            for (RunListener listener : listeners) {
                listener.frame(from, to, frame);
            }
            if (frame.type() == Frame.Type.DATA && from.isClient()) {
                var journey = new Journey(from, clock.getAsLong(), false);
                measures.entered(journey);
                inFlight.put(frame.channel(), frame.bytes(), journey);
            } else if (frame.type() == Frame.Type.DATA && to.isClient()) {
                Journey reply = inFlight.take(frame.channel(), frame.bytes());
                if (reply != null) {
                    reply.end(to, false);
                    listeners.forEach(listener -> listener.returned(reply));
                }
            }
        }
    }

    synchronized void continued(long channel, long onwards) {
        if (!finished) {
            listeners.forEach(listener -> listener.continued(channel, onwards));
        }
    }

    /** What did not come over a link is the mix's own. */
    synchronized void arrived(Node mix, Message message, long channel) {
        enter(mix, message, inFlight.take(channel, message.payload()));
    }

    synchronized void refused(Message message) {
        inside.remove(message.stamp());
    }

    synchronized void held(MixPool pool, Message message) {
        if (message.stamp() == Long.MIN_VALUE) {
            enter(pool.mix(), message, null);
            // A mix's loop has not passed its Layer 2, so it has no dwell time there.
            inside.put(-message.stamp(), inside.remove(message.stamp()));
            message.setStamp(-message.stamp());
        }
        Journey.Visit visit = inside.get(message.stamp());
        if (visit != null && !visit.journey().backwards() && !finished) {
            if (visit.isFirst() && visit.from().isMix()) {
                measures.entered(visit.journey());
            }
            measures.held(pool, visit.journey());
        }
    }

    synchronized void released(MixPool pool, Message message, long channel) {
        Journey.Visit visit = inside.remove(message.stamp());
        if (visit == null || finished) {
            return;
        }
        Journey journey = visit.journey();
        visit.leave(clock.getAsLong());
        if (message.stamp() > 0) {
            measures.dwelt(pool.mix(), visit.arrived(), visit.left());
        }
        if (!journey.backwards()) {
            measures.released(pool, journey);
        }
        if (channel != 0 || message.nextHop() != null) {
            inFlight.put(channel, message.payload(), journey);
        } else {
            journey.end(pool.mix(), journey.sender().isClient() && (message.user() != null || isOfSession(message)));
            if (journey.inSession()) {
                exits.add(pool.mix(), journey, message.payload());
                boxRequests.take(journey.sender(), message.payload()).ifPresent(bytes -> {
                    measures.delivered(journey);
                    listeners.forEach(listener -> listener.requested(pool.mix(), journey, bytes));
                });
            }
        }
        if (message.user() == null) {
            for (RunListener listener : listeners) {
                listener.passed(visit);
            }
        }
    }

    synchronized void dropped(MixPool pool, Message message) {
        Journey.Visit visit = inside.remove(message.stamp());
        if (visit != null && !visit.journey().backwards() && !finished) {
            measures.dropped(pool, visit.journey());
        }
    }

    private void enter(Node mix, Message message, @Nullable Journey known) {
        long now = clock.getAsLong();
        boolean backwards = message.user() != null && message.direction() == Direction.REPLY;
        message.setStamp(++stamps);
        inside.put(stamps, (known == null ? new Journey(mix, now, backwards) : known).reach(mix, now));
        if (inside.size() > maxInside) {
            inside.removeFirst();
        }
    }

    private static boolean isOfSession(Message packet) {
        try {
            return PacketPayload.Purpose.read(ByteBuffer.wrap(packet.payload())) == PacketPayload.Purpose.SESSION;
        } catch (RefusedException e) {
            return false;
        }
    }
}
