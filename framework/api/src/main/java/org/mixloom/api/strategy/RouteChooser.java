package org.mixloom.api.strategy;

import java.util.List;
import org.mixloom.api.MixInfo;

/**
 * Chooses the mixes between a route's ends. The framework fixes the ends, since a client keeps its entry, and offers
 * only mixes that fit the topology and are {@link MixInfo#independentOf independent} of those already chosen.
 */
public interface RouteChooser {
    /**
     * Picks the next mix of a route. Asked anew for every packet.
     *
     * @param before the route so far
     * @param candidates never empty
     */
    MixInfo next(List<MixInfo> before, List<MixInfo> candidates);
}
