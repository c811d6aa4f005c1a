package org.mixloom.transport.internal;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.TransportContext;

/** The live links of one port, or all those that a transport dialled. It bounds them and closes them together. */
final class LinkTable {
    /** A handshake that has taken this long gives way to a new one, so that idle connections cannot lock a port. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Set<Link> links = new HashSet<>();
    private final Map<Link, Long> handshakes = new LinkedHashMap<>();
    private final TransportContext context;
    private final int maxLinks;
    private final int maxHandshakes;
    private boolean closed;

    LinkTable(TransportContext context, int maxLinks, int maxHandshakes) {
        this.context = context;
        this.maxLinks = maxLinks;
        this.maxHandshakes = maxHandshakes;
    }

    /** The table of a listening port. */
    LinkTable(LinkRules rules) {
        this(rules.context(), rules.maxLinks(), rules.handshake().limit());
    }

    /** Adds a link that begins its handshake, or returns false if there is no room. */
    synchronized boolean enter(Link link) {
        if (closed) {
            return false;
        }
        boolean full = links.size() >= maxLinks;
        if (full || handshakes.size() >= maxHandshakes) {
            context.drop(full ? "too-many-links" : "too-many-handshakes");
            if (!evictSlowHandshake()) {
                return false;
            }
        }
        links.add(link);
        handshakes.put(link, System.nanoTime());
        return true;
    }

    private boolean evictSlowHandshake() {
        var oldest = handshakes.entrySet().stream().findFirst();
        if (oldest.isEmpty() || System.nanoTime() - oldest.get().getValue() < GRACE_NANOS) {
            return false;
        }
        Link slow = oldest.get().getKey();
        leave(slow);
        slow.close();
        return true;
    }

    synchronized void opened(Link link) {
        handshakes.remove(link);
    }

    synchronized void leave(Link link) {
        handshakes.remove(link);
        links.remove(link);
    }

    synchronized void close() {
        closed = true;
        List.copyOf(links).forEach(Link::close);
    }
}
