package org.mixloom.api.transport;

import java.util.Optional;

/** A link that knows where its peer is. A mix limits the set-ups of all client links from one source together. */
public interface SourcedLink extends Link {
    /** Empty for a dialled link, and for a peer on loopback, where one machine runs thousands of clients. */
    Optional<Source> source();

    /** The source of any link, if it tells one. */
    static Optional<Source> sourceOf(Link link) {
        return link instanceof SourcedLink sourced ? sourced.source() : Optional.empty();
    }
}
