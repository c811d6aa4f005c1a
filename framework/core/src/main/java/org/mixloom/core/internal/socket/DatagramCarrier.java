package org.mixloom.core.internal.socket;

import java.nio.ByteBuffer;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.strategy.SenderContext.Backlog;

/** The carrier over layers that lose or reorder. It adds nothing, and so carries datagrams only. */
final class DatagramCarrier implements Carrier {
    private final Multiplexer frames;

    DatagramCarrier(Multiplexer frames) {
        this.frames = frames;
    }

    @Override
    public Backlog backlog() {
        return frames.backlog(false, true);
    }

    @Override
    public void write(ByteBuffer out) {
        frames.write(out, false, true);
    }

    @Override
    public void writePadding(ByteBuffer out) {}

    @Override
    public boolean read(ByteBuffer in) throws RefusedException {
        return frames.read(in, false);
    }
}
