package org.mixloom.api.strategy;

import java.util.List;
import org.mixloom.api.HopHeader;

/**
 * The sender's side of a strategy: chooses what each hop is told.
 *
 * <p>It is called by one thread at a time, and must not block.
 */
public interface HeaderPlanner {
    /**
     * Returns one header for each hop, in order.
     *
     * @param leavesNow true for a request, which is sent at once; false for a reply block, whose time is unknown
     */
    List<HopHeader> plan(int hops, boolean leavesNow);
}
