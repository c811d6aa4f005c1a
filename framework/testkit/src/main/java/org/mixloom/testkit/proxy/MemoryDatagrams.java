package org.mixloom.testkit.proxy;

import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.socket.DatagramHandler;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.DatagramSocket;
import org.mixloom.api.socket.ResetCause;

/** One end of a {@link MemoryMix}'s datagram socket. It loses nothing, and takes a bounded number at a time. */
final class MemoryDatagrams implements DatagramSocket {
    private static final int QUEUE = 64;

    private final Executor thread;
    private final int cellSize;
    private final Set<DatagramOption> options;
    private final @Nullable Function<DatagramSocket, Optional<DatagramHandler>> service;
    private final Semaphore room = new Semaphore(QUEUE);
    private @Nullable DatagramHandler handler;
    private @Nullable MemoryDatagrams peer;
    private volatile boolean closed;

    /** A client's end has the service that accepts the other end. */
    MemoryDatagrams(
            Executor thread,
            int cellSize,
            Set<DatagramOption> options,
            @Nullable DatagramHandler handler,
            @Nullable Function<DatagramSocket, Optional<DatagramHandler>> service) {
        this.thread = thread;
        this.cellSize = cellSize;
        this.options = Set.copyOf(options);
        this.handler = handler;
        this.service = service;
    }

    @Override
    public boolean send(byte[] datagram) {
        if (datagram.length > MAX_BYTES) {
            throw new IllegalArgumentException("the datagram is too long");
        }
        if (service == null && !options.contains(DatagramOption.DUPLEX)) {
            throw new IllegalStateException("the client did not ask for replies");
        }
        if (closed || !room.tryAcquire()) {
            return false;
        }
        thread.execute(() -> {
            deliver(datagram);
            room.release();
            if (handler != null) {
                handler.onWritable();
            }
        });
        return true;
    }

    private void deliver(byte[] datagram) {
        if (service != null && (peer == null || !options.contains(DatagramOption.CONNECTION_BASED))) {
            var far = new MemoryDatagrams(thread, cellSize, options, null, null);
            far.peer = this;
            far.handler = service.apply(far).orElse(null);
            peer = far;
            if (far.handler == null) {
                end(ResetCause.REFUSED);
            }
        }
        if (peer != null && peer.handler != null) {
            peer.handler.onDatagram(datagram);
        }
    }

    @Override
    public Set<DatagramOption> options() {
        return options;
    }

    @Override
    public int unsplitSize() {
        return cellSize;
    }

    @Override
    public void close() {
        closed = true;
        thread.execute(() -> {
            handler = null;
            if (peer != null && options.contains(DatagramOption.CONNECTION_BASED)) {
                peer.end(ResetCause.BY_PEER);
            }
        });
    }

    private void end(ResetCause cause) {
        closed = true;
        if (handler != null) {
            handler.onClosed(cause);
        }
        handler = null;
    }
}
