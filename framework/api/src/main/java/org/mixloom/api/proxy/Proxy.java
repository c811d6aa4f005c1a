package org.mixloom.api.proxy;

import java.util.List;
import org.mixloom.api.HostPort;

/**
 * A running proxy.
 *
 * <p>Any thread may call it. A node closes its proxies and starts them anew when the network's settings change.
 */
public interface Proxy extends AutoCloseable {
    /** Where a local proxy listens, for the node's "ready" line. */
    default List<HostPort> addresses() {
        return List.of();
    }

    /** Stops listening, frees its service ports, aborts its connections and ends its threads. */
    @Override
    void close();
}
