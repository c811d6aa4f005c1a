package org.mixloom.api.transport;

import org.mixloom.api.Plugin;

/**
 * A way to carry frames between two nodes, chosen as {@code client-link} or {@code mix-link}. A transport makes links
 * and moves frames. The framework keeps the queues, assigns channels, and dials again when a link fails.
 */
public interface TransportPlugin<S extends Record> extends Plugin<S> {
    /** Creates a transport. It may own threads and sockets, and may serve many nodes in one JVM. */
    Transport create(S settings, TransportContext context);

    /** The largest {@link Frame#bytes} that it can carry. The matcher refuses larger cells. */
    default int frameLimit(S settings) {
        return 1 << 20;
    }
}
