package org.mixloom.cli.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.mixloom.api.HostPort;

/** Loopback ports and servers for tests of the commands. */
public final class Loopback {
    private static final int PORTS = 1000;
    // A port is free between its choice and its use, so each of the JVMs that run tests at once has its own range.
    private static final int FIRST_PORT = 20_000 + Integer.parseInt(System.getProperty("fork", "0")) % 10 * PORTS;
    private static final AtomicInteger TAKEN = new AtomicInteger(new Random().nextInt(PORTS));

    private Loopback() {}

    public static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }

    /** The first of some free ports in a row, below the range that the system hands out. */
    public static int freePorts(int count) {
        while (true) {
            int base = FIRST_PORT + TAKEN.getAndAdd(count) % (PORTS - count);
            try {
                for (int i = 0; i < count; i++) {
                    listen(base + i).close();
                }
                return base;
            } catch (IOException taken) {
                // Try elsewhere.
            }
        }
    }

    /** Whether random bytes reach a loopback server through the JDK's SOCKS client, and come back the same. */
    public static boolean echoesThrough(HostPort socks) throws Exception {
        byte[] sent = new byte[50_000];
        new Random(1).nextBytes(sent);
        var proxy = new java.net.Proxy(java.net.Proxy.Type.SOCKS, new InetSocketAddress(socks.host(), socks.port()));
        try (var server = listen(0);
                var client = new Socket(proxy)) {
            client.setSoTimeout(Background.PATIENCE_SECONDS * 1000);
            client.connect(server.getLocalSocketAddress(), Background.PATIENCE_SECONDS * 1000);
            try (Socket accepted = server.accept()) {
                var echo = new Thread(() -> {
                    try {
                        accepted.getOutputStream()
                                .write(accepted.getInputStream().readNBytes(sent.length));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
                echo.start();
                client.getOutputStream().write(sent);
                return Arrays.equals(sent, client.getInputStream().readNBytes(sent.length));
            }
        }
    }
}
