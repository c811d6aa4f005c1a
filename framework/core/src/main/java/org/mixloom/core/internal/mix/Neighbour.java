package org.mixloom.core.internal.mix;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.LongLinkedOpenHashSet;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Direction;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Message;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Source;
import org.mixloom.api.transport.SourcedLink;
import org.mixloom.core.internal.link.LinkControl;
import org.mixloom.core.internal.link.Shortcut;
import org.mixloom.core.internal.queue.Batcher;

/** A mix's end of one link: turns frames into messages, and knows the link's channels by their identifiers. */
final class Neighbour implements LinkHandler {
    static final int MAX_CHANNELS_OF_A_CLIENT = 2048;

    private static final int REMEMBERED_CLOSES = 4096;
    // So that a few links cannot fill the queue of the set-up workers. An honest client has half as many.
    private static final int MAX_PENDING_SET_UPS_OF_A_CLIENT = 64;
    private static final int SMALL_BATCH = 4;

    /** Who is at the other end. Requests come from the first two, and replies from the last. */
    enum Role {
        CLIENT,
        /** A mix that dialled this one. */
        UPSTREAM,
        /** A mix that this one dialled. */
        DOWNSTREAM
    }

    private final MixParts parts;
    private final Links links;
    private final Role role;
    private final LinkControl control;
    private final Shortcut shortcut;
    private final Outbox outbox;
    private final Batcher<Frame> packets;
    private final Direction arriving;
    private final int arrivingSize;
    private final int leavingSize;
    private final @Nullable TokenBucket setUps;
    private final Long2ObjectMap<Channel> channels = new Long2ObjectLinkedOpenHashMap<>(1);
    // So that cells which were under way at a close do not start the channel again.
    private final LongLinkedOpenHashSet closedIds = new LongLinkedOpenHashSet(1);
    private final AtomicInteger pendingSetUps = new AtomicInteger();
    // Set before any frame arrives, and only for a client.
    private volatile @Nullable Source source;
    private boolean closed;

    Neighbour(MixParts parts, Links links, Role role, LinkControl control) {
        this.parts = parts;
        this.links = links;
        this.role = role;
        this.control = control;
        shortcut = new Shortcut(parts.env().driver(), parts.network());
        boolean downstream = role == Role.DOWNSTREAM;
        boolean pushesBack = parts.placement().inCascades() && (downstream || parts.hasChannels());
        outbox = role == Role.CLIENT ? new ClientOutbox(parts, control) : new MixOutbox(parts, control, pushesBack);
        packets = outbox.newInlet(() -> {});
        arriving = downstream && parts.hasChannels() ? Direction.REPLY : Direction.REQUEST;
        arrivingSize = downstream ? parts.downstreamSize(Direction.REPLY) : parts.upstreamSize(Direction.REQUEST);
        leavingSize = downstream ? parts.downstreamSize(Direction.REQUEST) : parts.upstreamSize(Direction.REPLY);
        setUps = role == Role.CLIENT
                ? new TokenBucket(
                        parts.env().resources().setUpRate(), parts.control().now())
                : null;
    }

    @Override
    public void opened(Link link) {
        source = role == Role.CLIENT ? SourcedLink.sourceOf(link).orElse(null) : null;
        control.opened(link);
    }

    @Override
    public boolean received(List<Frame> frames) {
        if (role == Role.CLIENT
                && frames.size() > SMALL_BATCH
                && parts.intake().overfill() > parts.budget().limit() / 2) {
            parts.counters().drop("overloaded", frames.size());
            close();
            return false;
        }
        var messages = new ArrayList<Message>(frames.size());
        for (Frame frame : frames) {
            Message message = toMessage(frame);
            if (message != null) {
                messages.add(message);
            }
        }
        return shortcut.handOver(
                control,
                messages.size() * arrivingSize,
                () -> parts.intake().put(messages, arriving, control.resume()));
    }

    @Override
    public List<Frame> poll(int maxBytes) {
        return outbox.take(maxBytes);
    }

    @Override
    public void closed(String cause) {
        List<Message> closes;
        synchronized (this) {
            closed = true;
            closes = channels.values().stream()
                    .map(channel -> channel.closeMessage(arriving))
                    .toList();
            channels.clear();
        }
        links.forget(this);
        outbox.close();
        parts.intake().put(closes, arriving, control.resume());
        parts.intake().forget(arriving, control.resume());
    }

    void close() {
        control.close();
    }

    Batcher<Frame> packets() {
        return packets;
    }

    boolean hasRoom(Runnable wake) {
        return outbox.hasRoom(wake);
    }

    boolean isCongested() {
        return outbox.isFull();
    }

    /** A frame that carries nothing, yet has the size of a cell and no run of bytes in common with any other. */
    Frame filler(Frame.Type type, long id, SecureRandom random) {
        byte[] bytes = new byte[leavingSize];
        random.nextBytes(bytes);
        return new Frame(type, id, bytes);
    }

    /** Closes a channel that never got as far as the strategy. */
    void refuse(long id) {
        outbox.offer(filler(Frame.Type.CLOSE, id, parts.control().random()));
    }

    /** A channel has ended. Its identifier may by now belong to another. */
    synchronized void forget(long id, Channel channel) {
        if (channels.remove(id, channel)) {
            forget(id);
        }
    }

    /** One of this link's set-ups has been forwarded or given up. */
    void setUpEnded() {
        pendingSetUps.decrementAndGet();
        Source from = source;
        if (from != null) {
            links.allowances().end(from);
        }
    }

    synchronized int channelCount() {
        return channels.size();
    }

    private synchronized void forget(long id) {
        channels.remove(id);
        if (role != Role.DOWNSTREAM && closedIds.add(id) && closedIds.size() > REMEMBERED_CLOSES) {
            closedIds.removeFirstLong();
        }
    }

    private @Nullable Message toMessage(Frame frame) {
        if (frame.bytes().length != arrivingSize) {
            parts.counters().drop("bad-size");
            return null;
        }
        if (frame.type() == Frame.Type.DUMMY) {
            return null;
        }
        if (parts.hasChannels()) {
            return toCell(frame);
        }
        if (frame.type() == Frame.Type.DATA) {
            return Message.packet(frame.bytes());
        }
        if (frame.type() == Frame.Type.REGISTER && role == Role.CLIENT) {
            links.register(GlobalId.read(ByteBuffer.wrap(frame.bytes())), this);
        } else {
            parts.counters().drop("unexpected-frame");
        }
        return null;
    }

    private @Nullable Message toCell(Frame frame) {
        Message.Type type = switch (frame.type()) {
            case DATA -> Message.Type.DATA;
            case CLOSE -> Message.Type.CLOSE;
            case SET_UP -> role == Role.DOWNSTREAM ? null : Message.Type.SET_UP;
            case DUMMY, REGISTER -> null;
        };
        if (type == null || frame.channel() == 0) {
            parts.counters().drop("unexpected-frame");
            return null;
        }
        Channel channel = find(frame.channel());
        if (type == Message.Type.CLOSE) {
            forget(frame.channel());
            return channel == null ? null : channel.closeMessage(arriving);
        }
        if (channel == null) {
            channel = open(frame.channel(), type);
        } else if (!channel.usedLately && arriving == Direction.REQUEST) {
            channel.usedLately = true;
        }
        return channel == null ? null : new Message(type, arriving, channel.user, frame.bytes());
    }

    private synchronized @Nullable Channel find(long id) {
        return channels.get(id);
    }

    /** Takes this monitor and then the next link's, never the other way round. */
    private synchronized @Nullable Channel open(long id, Message.Type first) {
        if (role == Role.DOWNSTREAM || closedIds.contains(id) || (parts.ordered() && first != Message.Type.SET_UP)) {
            parts.counters().drop("channel-closed");
            return null;
        }
        if (setUps != null
                && (pendingSetUps.get() >= MAX_PENDING_SET_UPS_OF_A_CLIENT
                        || !setUps.take(parts.control().now()))) {
            return refuse(id, "set-up-rate");
        }
        Source from = source;
        if (from != null && !links.allowances().begin(from, pendingSetUps.get() == 0)) {
            return refuse(id, "set-up-rate-of-address");
        }
        pendingSetUps.incrementAndGet();
        Channel channel = create(id);
        if (channel == null) {
            setUpEnded();
        }
        return channel;
    }

    private @Nullable Channel create(long id) {
        Channel channel = role == Role.CLIENT && channels.size() >= MAX_CHANNELS_OF_A_CLIENT
                ? null
                : parts.users().create();
        if (channel == null) {
            links.relieve();
            return refuse(id, "too-many-channels");
        }
        channel.upstream =
                new Channel.Leg(this, id, outbox.newInlet(() -> parts.intake().abort(channel)));
        Optional<GlobalId> successor = parts.placement().successor();
        if (successor.isPresent()) {
            Neighbour next = links.towards(successor.get());
            if (next == null || !next.extend(channel)) {
                parts.users().remove(channel);
                return refuse(id, "no-next-hop");
            }
        }
        channels.put(id, channel);
        return channel;
    }

    private @Nullable Channel refuse(long id, String reason) {
        parts.counters().drop(reason);
        forget(id);
        refuse(id);
        return null;
    }

    /** Continues a channel on this link, under a fresh identifier. */
    private synchronized boolean extend(Channel channel) {
        if (closed) {
            return false;
        }
        long id;
        do {
            id = parts.control().random().nextLong();
        } while (id == 0 || channels.containsKey(id));
        channel.downstream = new Channel.Leg(this, id, packets);
        channels.put(id, channel);
        return true;
    }
}
