package org.mixloom.core.internal.socket;

import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.User;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.ResetCause;
import org.mixloom.api.socket.ServicePorts;

/** The datagram sockets of one session: splits what they send, and hands them what arrives. */
final class Datagrams {
    /** Port (2 bytes), options (1), the datagram's number (4), the part's index (2) and the number of parts (2). */
    static final int HEADER = 11;

    private static final int MAX_SOCKETS = 4096;
    private static final int DUPLEX = 1;
    private static final int CONNECTION_BASED = 2;
    private static final int REFUSED = 1;

    private record Closing(int socket, int cause) {}

    private final SocketHost host;
    private final PortTable.@Nullable Visitor services;
    private final Runnable changed;
    private final Int2ObjectLinkedOpenHashMap<DatagramEnd> open = new Int2ObjectLinkedOpenHashMap<>(1);
    private final Queue<DatagramEnd> turns = new ArrayDeque<>(0);
    private final Queue<Closing> closings = new ArrayDeque<>(0);
    private @Nullable Reassembly reassembly;
    private int lastSocket;
    private int lastDatagram;
    private boolean failed;

    Datagrams(SocketHost host, PortTable.@Nullable Visitor services, Runnable changed) {
        this.host = host;
        this.services = services;
        this.changed = changed;
    }

    static int partSize(SocketHost host) {
        return host.frameRoom() - FrameType.HEADER - HEADER;
    }

    /** At the client: starts a socket. */
    void open(DatagramEnd socket) {
        if (open.size() >= MAX_SOCKETS) {
            socket.fail(ResetCause.REFUSED);
            return;
        }
        open.put(++lastSocket, socket);
        socket.attach(this, lastSocket);
    }

    boolean isIdle() {
        return open.isEmpty() && !hasFrames() && (reassembly == null || reassembly.isEmpty());
    }

    boolean hasFrames() {
        return !turns.isEmpty() || !closings.isEmpty();
    }

    int nextDatagramNumber() {
        return ++lastDatagram;
    }

    void wantsTurn(DatagramEnd socket) {
        if (failed) {
            socket.fail(ResetCause.PATH_BROKEN);
        } else {
            turns.add(socket);
            changed.run();
        }
    }

    /** A socket has ended. The peer is told if it keeps state for it. */
    void forget(int number, DatagramEnd socket, boolean tellPeer) {
        turns.remove(socket);
        if (open.remove(number, socket) && tellPeer && socket.options().contains(DatagramOption.CONNECTION_BASED)) {
            tellClosed(number, 0, socket.options());
        }
    }

    void write(ByteBuffer out) {
        while (!turns.isEmpty() && turns.element().nextPartLength() + FrameType.HEADER + HEADER <= out.remaining()) {
            DatagramEnd socket = turns.remove();
            FrameType.DATAGRAM.writeHeader(out, socket.number(), HEADER + socket.nextPartLength());
            int options = (socket.options().contains(DatagramOption.DUPLEX) ? DUPLEX : 0)
                    | (socket.options().contains(DatagramOption.CONNECTION_BASED) ? CONNECTION_BASED : 0);
            out.putShort((short) socket.port()).put((byte) options);
            socket.writePart(out);
        }
        while (!closings.isEmpty() && out.remaining() > FrameType.HEADER) {
            Closing closing = closings.remove();
            FrameType.DATAGRAM_CLOSE.writeHeader(out, closing.socket(), 1);
            out.put((byte) closing.cause());
        }
    }

    void read(FrameType type, int number, ByteBuffer body) throws RefusedException {
        if (type == FrameType.DATAGRAM_CLOSE) {
            DatagramEnd socket = open.get(number);
            if (socket != null) {
                socket.fail(body.get() == REFUSED ? ResetCause.REFUSED : ResetCause.BY_PEER);
            }
            return;
        }
        int port = Short.toUnsignedInt(body.getShort());
        int options = body.get();
        byte[] datagram = rejoin(body);
        if (datagram != null) {
            DatagramEnd socket = open.getAndMoveToLast(number);
            if (socket == null) {
                socket = accept(number, port, options);
            }
            if (socket != null) {
                socket.deliver(datagram);
            }
        }
    }

    void failAll(ResetCause cause) {
        failed = true;
        var all = new LinkedHashSet<>(open.values());
        all.addAll(turns);
        open.clear();
        turns.clear();
        closings.clear();
        all.forEach(socket -> socket.sessionEnded(cause));
        if (reassembly != null) {
            reassembly.close();
        }
    }

    private byte @Nullable [] rejoin(ByteBuffer body) throws RefusedException {
        int datagram = body.getInt();
        int index = Short.toUnsignedInt(body.getShort());
        int parts = Short.toUnsignedInt(body.getShort());
        if (index >= parts) {
            throw FrameType.malformed();
        }
        byte[] part = new byte[body.remaining()];
        body.get(part);
        if (parts == 1) {
            return part;
        }
        if (reassembly == null) {
            reassembly = new Reassembly(host);
        }
        return reassembly.add(datagram, index, parts, part);
    }

    private @Nullable DatagramEnd accept(int number, int port, int flags) {
        if (services == null) {
            host.scope().counters().drop("socket-closed");
            return null;
        }
        var options = EnumSet.noneOf(DatagramOption.class);
        if ((flags & DUPLEX) != 0) {
            options.add(DatagramOption.DUPLEX);
        }
        if ((flags & CONNECTION_BASED) != 0) {
            options.add(DatagramOption.CONNECTION_BASED);
        }
        ServicePorts.DatagramAcceptor acceptor = services.datagrams(port);
        if (acceptor == null) {
            host.scope().counters().drop("no-such-port");
            tellClosed(number, REFUSED, options);
            return null;
        }
        var socket = DatagramEnd.atService(host, port, options);
        socket.attach(this, number);
        if (options.contains(DatagramOption.CONNECTION_BASED)) {
            // A close can be lost, so the socket unused for longest makes way.
            if (open.size() >= MAX_SOCKETS) {
                open.get(open.firstIntKey()).fail(ResetCause.PATH_BROKEN);
            }
            open.put(number, socket);
        }
        User user = services.user();
        host.callHandler(() -> socket.setHandler(acceptor.accept(socket, user)));
        return socket;
    }

    private void tellClosed(int number, int cause, Set<DatagramOption> options) {
        boolean canSend = services == null || options.contains(DatagramOption.DUPLEX);
        if (canSend && !failed && closings.size() < MAX_SOCKETS) {
            closings.add(new Closing(number, cause));
            changed.run();
        }
    }
}
