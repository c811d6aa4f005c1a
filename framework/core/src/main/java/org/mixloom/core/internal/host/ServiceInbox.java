package org.mixloom.core.internal.host;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.User;
import org.mixloom.api.socket.AnonStream;
import org.mixloom.api.socket.DatagramHandler;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.DatagramSocket;
import org.mixloom.api.socket.ResetCause;
import org.mixloom.api.socket.ServicePorts;
import org.mixloom.api.socket.StreamHandler;
import org.mixloom.core.internal.driver.Counters;

/**
 * Carries what happens on a service's streams and sockets from the mix's workers to the service's own lane. A stream's
 * window bounds what it can queue here. Nothing else does so for datagrams and new streams, so they are refused once
 * too much is waiting. A reserve then remains for channels that have little waiting.
 */
final class ServiceInbox {
    static final long MAX_WAITING_BYTES = 4 << 20;
    private static final long RESERVE_BYTES = 2 << 20;

    /** Room for the 64 requests that a client's mail has under way. */
    private static final long LITTLE_BYTES = 128 << 10;

    private static final int EVENT_BYTES = 256;
    private static final String BUSY = "service-busy";

    private final Executor toService;
    private final Counters counters;
    private final AtomicLong waitingBytes = new AtomicLong();
    private final AtomicLong reserveUsed = new AtomicLong();
    private final User.Key<AtomicLong> waitingOfAChannel = new User.Key<>();

    ServiceInbox(Executor toService, Counters counters) {
        this.toService = toService;
        this.counters = counters;
    }

    StreamHandler accept(ServicePorts.StreamAcceptor acceptor, AnonStream stream, User user) {
        var relay = new StreamRelay(stream, waitingOf(user));
        relay.open(() -> relay.handler = acceptor.accept(relay, user));
        return relay;
    }

    DatagramHandler accept(ServicePorts.DatagramAcceptor acceptor, DatagramSocket socket, User user) {
        var relay = new DatagramRelay(socket, waitingOf(user));
        relay.open(() -> relay.handler = acceptor.accept(relay, user));
        return relay;
    }

    /** A channel's sockets are all accepted on one lane. */
    private AtomicLong waitingOf(User channel) {
        AtomicLong waiting = channel.get(waitingOfAChannel);
        if (waiting == null) {
            waiting = new AtomicLong();
            channel.put(waitingOfAChannel, waiting);
        }
        return waiting;
    }

    /** Stands between one stream or socket and its handler, which hears nothing more once either side has ended it. */
    private abstract class Relay<H> {
        @Nullable
        H handler;

        volatile boolean ended;

        private final AtomicLong ofItsChannel;

        Relay(AtomicLong ofItsChannel) {
            this.ofItsChannel = ofItsChannel;
        }

        final boolean refuses(int bytes) {
            boolean busy = waitingBytes.get() >= MAX_WAITING_BYTES && !fitsTheReserve(bytes);
            if (busy) {
                counters.drop(BUSY);
            }
            return busy;
        }

        private boolean fitsTheReserve(int bytes) {
            return ofItsChannel.get() + bytes < LITTLE_BYTES && reserveUsed.get() < RESERVE_BYTES;
        }

        abstract void abort();

        /** Tells the handler of a reset that the service did not ask for. */
        abstract void broken(H listener);

        final void open(Runnable accept) {
            if (refuses(0)) {
                abort();
            } else {
                post(0, accept);
            }
        }

        final void tell(int bytes, Consumer<H> event) {
            post(bytes, () -> {
                if (handler != null) {
                    event.accept(handler);
                }
            });
        }

        final void tellLast(Consumer<H> event) {
            tell(0, listener -> {
                ended = true;
                event.accept(listener);
            });
        }

        private void post(int bytes, Runnable event) {
            if (ended) {
                return;
            }
            int weight = EVENT_BYTES + bytes;
            int reserved = waitingBytes.getAndAdd(weight) >= MAX_WAITING_BYTES && fitsTheReserve(bytes) ? weight : 0;
            reserveUsed.addAndGet(reserved);
            ofItsChannel.addAndGet(weight);
            toService.execute(() -> {
                waitingBytes.addAndGet(-weight);
                reserveUsed.addAndGet(-reserved);
                ofItsChannel.addAndGet(-weight);
                try {
                    if (!ended) {
                        event.run();
                    }
                } catch (RuntimeException e) {
                    H listener = handler;
                    if (!ended && listener != null) {
                        // So that the service can let go of what it keeps for this client.
                        toService.execute(() -> broken(listener));
                    }
                    abort();
                    throw e;
                }
            });
        }
    }

    /** Data on its way to the service. No window counts what an event costs, so small pieces share one. */
    private static final class Piece {
        private byte @Nullable [] data;

        Piece(byte[] data) {
            this.data = data;
        }

        synchronized boolean join(byte[] more) {
            if (data == null || data.length + more.length > EVENT_BYTES) {
                return false;
            }
            data = ArrayUtils.addAll(data, more);
            return true;
        }

        synchronized byte[] take() {
            byte[] whole = Objects.requireNonNull(data);
            data = null;
            return whole;
        }
    }

    private final class StreamRelay extends Relay<StreamHandler> implements AnonStream, StreamHandler {
        private final AnonStream stream;
        /** Only the worker uses it. */
        private @Nullable Piece newest;

        StreamRelay(AnonStream stream, AtomicLong ofItsChannel) {
            super(ofItsChannel);
            this.stream = stream;
        }

        @Override
        void abort() {
            reset();
        }

        @Override
        void broken(StreamHandler listener) {
            listener.onReset(ResetCause.PATH_BROKEN);
        }

        @Override
        public void onData(byte[] data) {
            if (newest == null || !newest.join(data)) {
                var piece = new Piece(data);
                newest = piece;
                tell(data.length, listener -> listener.onData(piece.take()));
            }
        }

        @Override
        public void onEnd() {
            tell(0, StreamHandler::onEnd);
        }

        @Override
        public void onReset(ResetCause cause) {
            tellLast(listener -> listener.onReset(cause));
        }

        @Override
        public void onWritable() {
            tell(0, StreamHandler::onWritable);
        }

        @Override
        public int writable() {
            return stream.writable();
        }

        @Override
        public void write(byte[] data) {
            stream.write(data);
        }

        @Override
        public void flush() {
            stream.flush();
        }

        @Override
        public void shutdownOutput() {
            stream.shutdownOutput();
        }

        @Override
        public void consumed(int bytes) {
            stream.consumed(bytes);
        }

        @Override
        public void reset() {
            ended = true;
            stream.reset();
        }
    }

    private final class DatagramRelay extends Relay<DatagramHandler> implements DatagramSocket, DatagramHandler {
        private final DatagramSocket socket;

        /** Set by the worker, once a reliable socket has lost a datagram. */
        private boolean lostOne;

        DatagramRelay(DatagramSocket socket, AtomicLong ofItsChannel) {
            super(ofItsChannel);
            this.socket = socket;
        }

        @Override
        void abort() {
            close();
        }

        @Override
        void broken(DatagramHandler listener) {
            listener.onClosed(ResetCause.PATH_BROKEN);
        }

        @Override
        public void onDatagram(byte[] datagram) {
            if (ended || lostOne) {
                return;
            }
            if (!refuses(datagram.length)) {
                tell(datagram.length, listener -> listener.onDatagram(datagram));
            } else if (options().contains(DatagramOption.RELIABLE)) {
                lostOne = true;
                socket.close();
                tellLast(this::broken);
            }
        }

        @Override
        public void onWritable() {
            tell(0, DatagramHandler::onWritable);
        }

        @Override
        public void onClosed(ResetCause cause) {
            tellLast(listener -> listener.onClosed(cause));
        }

        @Override
        public boolean send(byte[] datagram) {
            return socket.send(datagram);
        }

        @Override
        public Set<DatagramOption> options() {
            return socket.options();
        }

        @Override
        public int unsplitSize() {
            return socket.unsplitSize();
        }

        @Override
        public void close() {
            ended = true;
            socket.close();
        }
    }
}
