package org.mixloom.infoservice.internal;

import java.time.Duration;
import java.util.List;
import org.mixloom.api.GlobalId;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.settings.NetworkSettings;

/**
 * What the operator of an information service has decided.
 *
 * @param network the network's settings as resolved JSON
 * @param lifetime how long a directory is valid
 * @param groups the cascades or layers
 * @param mixTimeout how long a silent mix stays in the directory
 */
public record Charter(
        String network,
        Duration lifetime,
        List<Directory.Admitted> admitted,
        List<List<GlobalId>> groups,
        Duration mixTimeout) {
    public Charter {
        admitted = List.copyOf(admitted);
        groups = groups.stream().map(List::copyOf).toList();
    }

    /** Groups the admitted mixes in the order listed, unless cascades are declared. */
    public static Charter of(
            String json,
            NetworkSettings network,
            List<Directory.Admitted> admitted,
            List<List<GlobalId>> cascades,
            Duration mixTimeout) {
        List<GlobalId> ids = admitted.stream().map(Directory.Admitted::id).toList();
        var groups = cascades.isEmpty() ? Directory.group(ids, network.topology(), network.routeLength()) : cascades;
        return new Charter(json, network.directoryLifetime(), admitted, groups, mixTimeout);
    }

    /** Checks the key before the signature, so that a stranger costs a hash and no more. */
    void requireAdmitted(Signed document) throws Refusal {
        GlobalId signer = document.signer();
        if (admitted.stream().noneMatch(mix -> mix.id().equals(signer))) {
            throw Refusal.forbidden("mix " + signer + " is not admitted");
        }
    }
}
