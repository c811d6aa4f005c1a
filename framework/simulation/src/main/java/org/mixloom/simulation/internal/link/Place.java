package org.mixloom.simulation.internal.link;

import java.util.List;
import org.mixloom.api.GlobalId;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.Topology;

/** Where the links that one node dials lie on a route, and for a client, which group it belongs to. */
public record Place(int hop, String group) {
    public static Place ofClient(String group) {
        return new Place(0, group);
    }

    /** The place of one of the admitted mixes, which are listed in the order in which they are grouped. */
    public static Place ofMix(GlobalId mix, List<GlobalId> admitted, NetworkSettings network) {
        List<List<GlobalId>> groups = Directory.group(admitted, network.topology(), network.routeLength());
        for (int index = 0; index < groups.size(); index++) {
            int within = groups.get(index).indexOf(mix);
            if (within >= 0 && network.topology() != Topology.FREE_ROUTE) {
                return new Place(1 + (network.topology() == Topology.CASCADE ? within : index), "");
            }
        }
        return new Place(1, "");
    }
}
