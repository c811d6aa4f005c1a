package org.mixloom.proxy.internal.net;

import java.io.ByteArrayOutputStream;
import org.mixloom.api.socket.AnonStream;

/** A stream that keeps what is written to it. */
public final class RecordedStream implements AnonStream {
    public final ByteArrayOutputStream written = new ByteArrayOutputStream();
    public boolean ended;
    public boolean reset;
    public long consumed;

    @Override
    public int writable() {
        return 1 << 20;
    }

    @Override
    public void write(byte[] data) {
        written.writeBytes(data);
    }

    @Override
    public void flush() {}

    @Override
    public void shutdownOutput() {
        ended = true;
    }

    @Override
    public void consumed(int bytes) {
        consumed += bytes;
    }

    @Override
    public void reset() {
        reset = true;
    }
}
