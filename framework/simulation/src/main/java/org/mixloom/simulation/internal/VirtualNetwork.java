package org.mixloom.simulation.internal;

import java.io.IOException;
import java.security.KeyPair;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Bytes;
import org.mixloom.api.HostPort;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Transport;

/** The network between simulated nodes. Each gets a {@link Transport} that stands in for its Layer 1 plug-ins. */
public final class VirtualNetwork {
    private record Port(Host host, Bytes key, Transport.Acceptor acceptor, Set<VirtualLink> links) {}

    private final VirtualClock clock;
    private final long delayNanos;
    private final Map<HostPort, Port> ports = new HashMap<>();
    private int lastPort = 1024;

    /** Creates a network whose links all take this long in each direction. */
    public VirtualNetwork(VirtualClock clock, Duration delay) {
        this.clock = clock;
        this.delayNanos = delay.toNanos();
    }

    public Transport newHost() {
        return new Host();
    }

    private static Bytes publicHalf(KeyPair key) {
        return Bytes.of(key.getPublic().getEncoded());
    }

    private final class Host implements Transport {
        private final Set<VirtualLink> links = new LinkedHashSet<>();
        private boolean closed;

        @Override
        public Listener listen(HostPort address, KeyPair linkKey, Acceptor acceptor) throws IOException {
            HostPort bound = address.port() == 0 ? address.withPort(++lastPort) : address;
            var port = new Port(this, publicHalf(linkKey), acceptor, new LinkedHashSet<>());
            if (ports.putIfAbsent(bound, port) != null) {
                throw new IOException(bound + " is taken");
            }
            return new Listener() {
                @Override
                public int port() {
                    return bound.port();
                }

                @Override
                public void close() {
                    ports.remove(bound, port);
                    List.copyOf(port.links()).forEach(Link::close);
                }
            };
        }

        @Override
        public void dial(HostPort address, Bytes peerKey, @Nullable KeyPair linkKey, LinkHandler handler) {
            clock.schedule(2 * delayNanos, () -> {
                Port port = closed ? null : ports.get(address);
                if (port == null || !port.key().equals(peerKey)) {
                    handler.closed(port == null ? "the connection was refused" : "the peer showed another key");
                    return;
                }
                LinkHandler accepted = port.acceptor().accept(linkKey == null ? null : publicHalf(linkKey));
                if (accepted == null) {
                    handler.closed("the peer refused this node");
                    return;
                }
                VirtualLink.join(
                        new VirtualLink(clock, delayNanos, handler, List.of(links)),
                        new VirtualLink(clock, delayNanos, accepted, List.of(port.links(), port.host().links)));
            });
        }

        @Override
        public void close() {
            closed = true;
            ports.values().removeIf(port -> port.host().equals(this));
            List.copyOf(links).forEach(Link::close);
        }
    }
}
