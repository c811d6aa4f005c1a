package org.mixloom.testkit.proxy;

import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.socket.AnonStream;
import org.mixloom.api.socket.ResetCause;
import org.mixloom.api.socket.StreamHandler;

/** One end of a {@link MemoryMix}'s stream. Handlers and the flags are touched by the delivering thread only. */
final class MemoryStream implements AnonStream {
    private final Executor thread;
    private final int cellSize;
    private final Consumer<byte[]> tap;
    private final Consumer<MemoryStream> onFreed;
    private final AtomicInteger unconsumed = new AtomicInteger();
    private MemoryStream peer = this;
    private @Nullable StreamHandler handler;
    private boolean ended;

    private MemoryStream(Executor thread, int cellSize, Consumer<byte[]> tap, Consumer<MemoryStream> onFreed) {
        this.thread = thread;
        this.cellSize = cellSize;
        this.tap = tap;
        this.onFreed = onFreed;
    }

    static MemoryStream pair(Executor thread, int cellSize, Consumer<byte[]> tap, Consumer<MemoryStream> onFreed) {
        var near = new MemoryStream(thread, cellSize, tap, onFreed);
        near.peer = new MemoryStream(thread, cellSize, tap, onFreed);
        near.peer.peer = near;
        return near;
    }

    MemoryStream peer() {
        return peer;
    }

    void setHandler(StreamHandler handler) {
        this.handler = handler;
    }

    long unconsumedBothWays() {
        return (long) unconsumed.get() + peer.unconsumed.get();
    }

    void refuse(ResetCause cause) {
        tell(listener -> listener.onReset(cause));
        free();
    }

    void breakPath() {
        thread.execute(() -> {
            peer.tell(listener -> listener.onReset(ResetCause.PATH_BROKEN));
            refuse(ResetCause.PATH_BROKEN);
        });
    }

    @Override
    public int writable() {
        return Math.max(0, MemoryMix.WINDOW - unconsumed.get());
    }

    @Override
    public void write(byte[] data) {
        unconsumed.addAndGet(data.length);
        thread.execute(() -> {
            if (ended) {
                throw new IllegalStateException("written after shutdownOutput");
            }
            tap.accept(data);
            for (int at = 0; at < data.length; at += cellSize) {
                byte[] cell = Arrays.copyOfRange(data, at, Math.min(data.length, at + cellSize));
                peer.tell(listener -> listener.onData(cell));
            }
        });
    }

    @Override
    public void flush() {}

    @Override
    public void shutdownOutput() {
        thread.execute(() -> {
            if (!ended) {
                ended = true;
                peer.tell(StreamHandler::onEnd);
                if (peer.ended) {
                    free();
                }
            }
        });
    }

    @Override
    public void consumed(int bytes) {
        int left = peer.unconsumed.addAndGet(-bytes);
        if (left < MemoryMix.WINDOW && left + bytes >= MemoryMix.WINDOW) {
            thread.execute(() -> peer.tell(StreamHandler::onWritable));
        }
    }

    @Override
    public void reset() {
        thread.execute(() -> peer.refuse(ResetCause.BY_PEER));
    }

    private void tell(Consumer<StreamHandler> event) {
        if (handler != null) {
            event.accept(handler);
        }
    }

    private void free() {
        handler = null;
        peer.handler = null;
        onFreed.accept(this);
        onFreed.accept(peer);
    }
}
