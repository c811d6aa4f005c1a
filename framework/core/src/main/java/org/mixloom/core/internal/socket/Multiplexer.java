package org.mixloom.core.internal.socket;

import java.nio.ByteBuffer;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.strategy.SenderContext.Backlog;

/** Shares the cells of a session between its streams and its datagrams, so that neither starves the other. */
final class Multiplexer {
    private final Streams streams;
    private final Datagrams datagrams;
    private boolean datagramsFirst;

    Multiplexer(Streams streams, Datagrams datagrams) {
        this.streams = streams;
        this.datagrams = datagrams;
    }

    Backlog backlog(boolean withStreams, boolean withDatagrams) {
        if (withDatagrams && datagrams.hasFrames()) {
            return Backlog.READY;
        }
        return withStreams ? streams.backlog() : Backlog.EMPTY;
    }

    /** Fills the buffer, and returns whether any frame belongs to a stream. */
    boolean write(ByteBuffer out, boolean withStreams, boolean withDatagrams) {
        datagramsFirst = !datagramsFirst;
        if (withDatagrams && datagramsFirst) {
            datagrams.write(out);
        }
        boolean streamFrames = withStreams && streams.write(out);
        if (withDatagrams && !datagramsFirst) {
            datagrams.write(out);
        }
        return streamFrames;
    }

    /**
     * Reads frames, and returns whether there were any.
     *
     * @param sequenced whether these frames come exactly once and in order, as those of streams must
     */
    boolean read(ByteBuffer in, boolean sequenced) throws RefusedException {
        return FrameType.readAll(in, (type, socket, body) -> {
            if (type == FrameType.DATAGRAM || type == FrameType.DATAGRAM_CLOSE) {
                datagrams.read(type, socket, body);
            } else if (sequenced) {
                streams.read(type, socket, body);
            } else {
                throw FrameType.malformed();
            }
        });
    }
}
