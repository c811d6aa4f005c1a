package org.mixloom.testkit.transport;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.mixloom.api.HostPort;

/** Stands between one dialer and a listener on loopback, to watch or lose what passes. */
public final class Relay implements AutoCloseable {
    /** The protocol beneath a transport. */
    public enum Wire {
        TCP,
        UDP
    }

    /** Decides the fate of a datagram, or of a piece of a TCP stream. Called from the relay's threads. */
    public interface Filter {
        /** Whether the bytes go on. */
        boolean passes(byte[] bytes, boolean fromDialer);
    }

    private interface Pump {
        void run() throws IOException;
    }

    private static final int BUFFER = 65_536;

    private final List<Closeable> sockets = new CopyOnWriteArrayList<>();
    private final int port;
    private volatile Filter filter = (bytes, fromDialer) -> true;

    /** Listens on a free port, and passes everything to and from the listener's port. */
    public Relay(Wire wire, int listenerPort) throws IOException {
        var target = new InetSocketAddress(InetAddress.getLoopbackAddress(), listenerPort);
        port = wire == Wire.TCP ? relayStreams(target) : relayDatagrams(target);
    }

    /** The address to dial. */
    public HostPort address() {
        return new HostPort("127.0.0.1", port);
    }

    /** Replaces the filter. */
    public void filter(Filter value) {
        filter = value;
    }

    private int relayStreams(InetSocketAddress target) throws IOException {
        var server = own(new ServerSocket(0, 0, target.getAddress()));
        start(() -> {
            while (!server.isClosed()) {
                Socket dialer = own(server.accept());
                Socket listener = own(new Socket(target.getAddress(), target.getPort()));
                start(() -> copy(dialer, listener, true));
                start(() -> copy(listener, dialer, false));
            }
        });
        return server.getLocalPort();
    }

    private void copy(Socket from, Socket to, boolean fromDialer) throws IOException {
        to.setTcpNoDelay(true);
        byte[] buffer = new byte[BUFFER];
        InputStream in = from.getInputStream();
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            if (filter.passes(Arrays.copyOf(buffer, count), fromDialer)) {
                to.getOutputStream().write(buffer, 0, count);
            }
        }
        if (filter.passes(new byte[0], fromDialer)) {
            to.shutdownOutput();
        }
    }

    private int relayDatagrams(InetSocketAddress target) throws IOException {
        var socket = own(new DatagramSocket(0, target.getAddress()));
        socket.setReceiveBufferSize(1 << 20);
        start(() -> {
            SocketAddress dialer = null;
            byte[] buffer = new byte[BUFFER];
            while (!socket.isClosed()) {
                var packet = new DatagramPacket(buffer, buffer.length);
                socket.receive(packet);
                boolean fromDialer = !packet.getSocketAddress().equals(target);
                dialer = fromDialer ? packet.getSocketAddress() : dialer;
                if (dialer != null && filter.passes(Arrays.copyOf(buffer, packet.getLength()), fromDialer)) {
                    packet.setSocketAddress(fromDialer ? target : dialer);
                    socket.send(packet);
                }
            }
        });
        return socket.getLocalPort();
    }

    private <T extends Closeable> T own(T socket) {
        sockets.add(socket);
        return socket;
    }

    private static void start(Pump pump) {
        var thread = new Thread(
                () -> {
                    try {
                        pump.run();
                    } catch (IOException e) {
                        // One of its sockets has closed, which is how a pump ends.
                    }
                },
                "relay");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        for (Closeable socket : sockets) {
            socket.close();
        }
    }
}
