package org.mixloom.api.proxy;

import java.util.List;
import org.mixloom.api.HostPort;

/** A running proxy. */
public interface Proxy extends AutoCloseable {
    /** Where a local proxy listens, for the node's "ready" line. */
    default List<HostPort> addresses() {
        return List.of();
    }

    /** Stops listening, aborts its connections and ends its threads. */
    @Override
    void close();
}
