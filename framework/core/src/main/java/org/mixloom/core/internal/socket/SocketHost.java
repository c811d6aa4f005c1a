package org.mixloom.core.internal.socket;

import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.queue.MemoryBudget;
import org.mixloom.core.internal.settings.NetworkSettings;

/**
 * What the sessions of one node share.
 *
 * @param cellSize the bytes of a payload that a {@link Session} may fill
 */
public record SocketHost(Scope scope, NetworkSettings network, MemoryBudget budget, int cellSize) {
    /** The bytes of a cell that are left for frames. */
    int frameRoom() {
        return cellSize - WindowCarrier.HEADER;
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
