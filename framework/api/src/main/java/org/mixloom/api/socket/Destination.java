package org.mixloom.api.socket;

import java.util.function.Predicate;
import org.mixloom.api.GlobalId;
import org.mixloom.api.MixInfo;

/**
 * Where a socket leads.
 *
 * @param mix which mixes will do; the client picks one at random and keeps to it while it fits. In a cascade only the
 *     last mix can be reached. It is asked on the node's threads, and must not block.
 * @param port the service port there
 * @param isolation sockets with different labels never share a channel or session; the label stays in the client
 */
public record Destination(Predicate<MixInfo> mix, int port, String isolation) {
    /** Throws an {@link IllegalArgumentException} for a port outside 1 to 65535. */
    public Destination {
        if (port < 1 || port > 65535) {
            throw new IllegalArgumentException("a service port is between 1 and 65535, unlike " + port);
        }
    }

    /** A port on one particular mix. */
    public static Destination of(GlobalId mix, int port) {
        return new Destination(info -> info.id().equals(mix), port, "");
    }

    /** A port on whichever mix ends the route. */
    public static Destination anyMix(int port) {
        return new Destination(info -> true, port, "");
    }

    /** The same place, kept apart from sockets with other labels. */
    public Destination isolatedBy(String label) {
        return new Destination(mix, port, label);
    }

    /** Nothing, since a destination must not reach a log. */
    @Override
    public String toString() {
        return "Destination";
    }
}
