package org.mixloom.recoding.internal.wire;

import java.util.List;
import org.mixloom.api.Direction;
import org.mixloom.api.Hop;
import org.mixloom.api.recoding.Recoding;
import org.mixloom.api.recoding.RefusedException;

/** Keeps a message of another size, which would stand out on every link, from being made or read. */
public final class Sizes {
    private Sizes() {}

    /** The payload from Layer 4. Another size is a bug in the caller. */
    public static byte[] payload(Recoding<?> scheme, byte[] payload) {
        if (payload.length != scheme.payloadSize()) {
            throw new IllegalArgumentException(
                    "a payload has " + scheme.payloadSize() + " bytes, not " + payload.length);
        }
        return payload;
    }

    /** A reply that has reached the client. */
    public static byte[] reply(Recoding<?> scheme, byte[] reply) throws RefusedException {
        if (reply.length != scheme.size(Direction.REPLY, 0)) {
            throw new RefusedException("bad-size");
        }
        return reply;
    }

    /** The route, in a scheme whose sizes follow from the length of the cascade. */
    public static List<Hop> cascade(int hops, List<Hop> route) {
        if (route.size() != hops) {
            throw new IllegalArgumentException("the cascade has " + route.size() + " mixes instead of " + hops);
        }
        return route;
    }
}
