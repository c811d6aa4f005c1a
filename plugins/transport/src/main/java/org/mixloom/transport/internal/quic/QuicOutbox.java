package org.mixloom.transport.internal.quic;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamType;
import io.netty.util.concurrent.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.transport.Frame;
import org.mixloom.transport.internal.link.Batches;
import org.mixloom.transport.internal.link.FrameWriter;
import org.mixloom.transport.internal.link.LinkException;
import org.mixloom.transport.internal.link.LoopLink;

/**
 * Spreads a link's frames over a bounded pool of streams, so that a lost packet holds up one channel or one message. A
 * channel has a stream to itself while any of its bytes lack a receipt. After that nothing can overtake them, so the
 * stream goes back to the pool and the channel is forgotten, whether or not it ever closes.
 */
final class QuicOutbox {
    private final Map<Long, SendStream> byChannel = new HashMap<>();
    private final Deque<SendStream> free = new ArrayDeque<>();
    private final Queue<Frame> backlog = new ArrayDeque<>();
    private final FrameWriter writer = new FrameWriter();
    private final LoopLink link;
    private final QuicChannel connection;
    private final QuicLimits limits;
    private final StallWatch stalls;
    private int opened;
    private long inFlight;
    private int batchBytes = Batches.SMALLEST;

    /** Bytes that QUIC has not taken yet. They count apart, since a peer could give receipts for what it never read. */
    private long unwritten;

    QuicOutbox(LoopLink link, QuicChannel connection, QuicLimits limits, StallWatch stalls) {
        this.link = link;
        this.connection = connection;
        this.limits = limits;
        this.stalls = stalls;
    }

    boolean writable() {
        return backlog.isEmpty() && inFlight < limits.window() && unwritten < Math.min(batchBytes, limits.window());
    }

    /** QUIC takes only what its congestion window lets out, so the time that it needs for a batch gives the link's rate. */
    int batchBytes() {
        return batchBytes;
    }

    void send(List<Frame> frames) {
        backlog.addAll(frames);
        pump();
    }

    private void pump() {
        var batches = new LinkedHashMap<SendStream, List<Frame>>();
        long before = inFlight;
        while (!backlog.isEmpty() && inFlight < limits.window()) {
            SendStream stream = streamFor(backlog.element().channel());
            if (stream == null) {
                break;
            }
            Frame frame = backlog.remove();
            stream.unreceipted += FrameWriter.size(frame);
            inFlight += FrameWriter.size(frame);
            batches.computeIfAbsent(stream, unused -> new ArrayList<>()).add(frame);
        }
        stalls.moved(inFlight > 0);
        int size = batchBytes;
        // The handler counts a little for each frame beside its bytes.
        boolean full = inFlight - before >= size / 2;
        long began = System.nanoTime();
        Runnable taken = () -> {
            double change = Math.min(full ? 2 : 1, (double) Batches.NANOS / (double) (System.nanoTime() - began));
            batchBytes = (int) Math.max(Batches.SMALLEST, Math.min(Batches.LARGEST, size * change));
        };
        batches.forEach((stream, frames) -> stream.write(frames, taken));
    }

    private @Nullable SendStream streamFor(long channel) {
        SendStream stream = byChannel.get(channel);
        if (stream != null) {
            return stream;
        }
        if (!free.isEmpty()) {
            stream = free.pop();
        } else if (opened < limits.streams()) {
            opened++;
            stream = new SendStream();
        } else {
            return null;
        }
        stream.channel = channel;
        if (channel != 0) {
            byChannel.put(channel, stream);
        }
        return stream;
    }

    private void wakeIfWritable() {
        if (writable()) {
            link.wake();
        }
    }

    /** One stream: frames go out, and receipts of four bytes come back. */
    private final class SendStream extends QuicStream {
        private @Nullable Future<QuicStreamChannel> stream;
        private long channel;
        private long unreceipted;
        private int receipt;
        private int receiptBytes;

        SendStream() {
            super(link);
        }

        void write(List<Frame> frames, Runnable taken) {
            if (stream == null) {
                stream = connection.createStream(QuicStreamType.BIDIRECTIONAL, this);
            }
            int size = FrameWriter.size(frames);
            unwritten += size;
            write(link, stream, writer.frames(connection.alloc().directBuffer(size), frames), () -> {
                unwritten -= size;
                taken.run();
                wakeIfWritable();
            });
        }

        @Override
        void read(ByteBuf in) throws LinkException {
            while (in.isReadable()) {
                receipt = receipt << 8 | in.readUnsignedByte();
                if (++receiptBytes == Integer.BYTES) {
                    receiptBytes = 0;
                    settle(receipt);
                }
            }
            pump();
            wakeIfWritable();
        }

        private void settle(int bytes) throws LinkException {
            if (bytes <= 0 || bytes > unreceipted) {
                throw LinkException.badFrame("a receipt for nothing");
            }
            inFlight -= bytes;
            unreceipted -= bytes;
            if (unreceipted == 0) {
                byChannel.remove(channel);
                free.push(this);
            }
        }
    }
}
