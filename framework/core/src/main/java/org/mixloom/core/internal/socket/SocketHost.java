package org.mixloom.core.internal.socket;

import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.queue.MemoryBudget;
import org.mixloom.core.internal.settings.NetworkSettings;

/**
 * What the sessions of one node share.
 *
 * @param cellSize the bytes of a payload that a {@link Session} may fill
 * @param path what follows from the network's settings, worked out once
 */
public record SocketHost(Scope scope, NetworkSettings network, MemoryBudget budget, int cellSize, PathTerms path) {
    public SocketHost(Scope scope, NetworkSettings network, MemoryBudget budget, int cellSize) {
        this(scope, network, budget, cellSize, PathTerms.of(network, cellSize));
    }

    /** The bytes of a cell that are left for frames. */
    int frameRoom() {
        return cellSize - (path.orderedAndReliable() ? WindowCarrier.HEADER : Outbound.HEADER);
    }

    /** Calls an application's handler, and returns false if it threw. */
    boolean callHandler(Runnable call) {
        try {
            call.run();
            return true;
        } catch (RuntimeException e) {
            scope.counters().fault("socket-handler", e);
            return false;
        }
    }
}
