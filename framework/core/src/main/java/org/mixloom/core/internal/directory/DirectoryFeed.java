package org.mixloom.core.internal.directory;

import java.util.function.Consumer;
import org.mixloom.api.Board;

/** A node's connection to the information service. Any thread may call it, and no method blocks. */
public interface DirectoryFeed {
    /**
     * Calls the listener with the newest directory, if there is one, and then with each newer one, in order. The
     * listener may be called from any thread and does not block. The caller watches for expiry itself.
     */
    void subscribe(Consumer<Directory> listener);

    /** Indexes a directory of this feed. One that serves many nodes may give them all the same view. */
    default NetworkView index(Directory directory) {
        return new NetworkView(directory);
    }

    /** Signs and publishes this mix's descriptor, and keeps it published until the next call. */
    void publish(Descriptor descriptor);

    /** The board. Its callbacks may come from any thread. */
    Board board();
}
