package org.mixloom.proxy.internal.local;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.GlobalId;
import org.mixloom.api.socket.DatagramSocket;
import org.mixloom.proxy.internal.wire.Target;

/**
 * The ways from one UDP association to exits. Targets share a way, and so a source address, whenever every exit that it
 * may lead to allows them. Only the association's loop uses it.
 */
final class UdpPaths {
    private static final int MAX_PATHS = 8;
    private static final int MAX_REMEMBERED = 256;

    private final Map<Set<GlobalId>, DatagramSocket> paths = new LinkedHashMap<>();
    private final Map<Target, DatagramSocket> known = new HashMap<>();
    private final Exits exits;

    UdpPaths(Exits exits) {
        this.exits = exits;
    }

    /** The socket for a target, opened by the function if need be; null if no exit allows the target. */
    @Nullable
    DatagramSocket to(Target target, Function<Set<GlobalId>, DatagramSocket> open) {
        DatagramSocket socket = known.get(target);
        if (socket != null) {
            return socket;
        }
        Set<GlobalId> allowing = exits.allowing(target);
        if (allowing.isEmpty()) {
            return null;
        }
        socket = paths.entrySet().stream()
                .filter(path -> allowing.containsAll(path.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseGet(() -> open.apply(allowing));
        if (!paths.containsValue(socket)) {
            paths.put(allowing, socket);
        }
        if (paths.size() > MAX_PATHS) {
            DatagramSocket oldest = paths.values().iterator().next();
            forget(oldest);
            oldest.close();
        }
        if (known.size() >= MAX_REMEMBERED) {
            known.clear();
        }
        known.put(target, socket);
        return socket;
    }

    /** Drops a socket that has closed. */
    void forget(DatagramSocket socket) {
        paths.values().remove(socket);
        known.values().removeIf(socket::equals);
    }

    void close() {
        paths.values().forEach(DatagramSocket::close);
    }
}
