package org.mixloom.core.internal.socket;

import java.util.List;
import java.util.Set;
import org.mixloom.api.socket.DatagramHandler;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.DatagramSocket;
import org.mixloom.api.socket.ResetCause;
import org.mixloom.core.internal.queue.LayerQueue;

/**
 * A client's datagram socket that is not connection-based, over packets. Each datagram gets a socket and a session of
 * its own, so that not even the last mix can tell that two came from the same client.
 */
final class LoneDatagrams implements DatagramSocket {
    private static final int QUEUE_BYTES = 256 << 10;

    /** Finds a session for a socket, and runs the task once that has sent what the socket queued. */
    interface Placer {
        void place(DatagramEnd socket, Runnable whenSent);
    }

    private final SocketHost host;
    private final int port;
    private final Set<DatagramOption> options;
    private final DatagramHandler handler;
    private final Placer placer;
    private final LayerQueue<byte[]> queue = new LayerQueue<>(QUEUE_BYTES, datagram -> datagram.length);
    private final Runnable writable = this::tellWritable;
    private volatile boolean closed;
    private boolean sending;

    LoneDatagrams(SocketHost host, int port, Set<DatagramOption> options, DatagramHandler handler, Placer placer) {
        this.host = host;
        this.port = port;
        this.options = Set.copyOf(options);
        this.handler = handler;
        this.placer = placer;
        queue.consumedBy(host.scope().signal(this::sendNext));
    }

    @Override
    public boolean send(byte[] datagram) {
        DatagramEnd.checkSize(datagram);
        return !closed && queue.hasRoom(writable) && queue.put(List.of(datagram));
    }

    @Override
    public Set<DatagramOption> options() {
        return options;
    }

    @Override
    public int unsplitSize() {
        return Datagrams.partSize(host);
    }

    @Override
    public void close() {
        closed = true;
    }

    private void sendNext() {
        if (sending || queue.isEmpty()) {
            return;
        }
        sending = true;
        var socket = new DatagramEnd(host, port, options, lost -> lost.fail(ResetCause.PATH_BROKEN));
        socket.setHandler(new Answers());
        socket.send(queue.take(1).get(0));
        placer.place(socket, () -> {
            boolean awaitsAnswers = options.contains(DatagramOption.DUPLEX);
            host.scope()
                    .lane()
                    .schedule(
                            awaitsAnswers ? host.network().roundTripAllowance().toNanos() : 0, socket::close);
            sending = false;
            sendNext();
        });
    }

    private void tellWritable() {
        if (!closed) {
            host.callHandler(handler::onWritable);
        }
    }

    private final class Answers implements DatagramHandler {
        @Override
        public void onDatagram(byte[] datagram) {
            if (closed) {
                host.scope().counters().drop("socket-closed");
            } else {
                handler.onDatagram(datagram);
            }
        }

        /** The end of one datagram's session is nothing to this socket, but having nowhere to send to is. */
        @Override
        public void onClosed(ResetCause cause) {
            if (cause != ResetCause.PATH_BROKEN && cause != ResetCause.BY_PEER) {
                host.scope().counters().drop("socket-closed", queue.close());
                if (!closed) {
                    closed = true;
                    handler.onClosed(cause);
                }
            }
        }
    }
}
