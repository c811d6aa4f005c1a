package org.mixloom.recoding.internal.sphinx;

import java.util.List;
import org.mixloom.api.Bytes;

/**
 * All that a header says.
 *
 * @param destination 32 bytes for the last hop
 * @param identifier 16 more
 */
public record SphinxRoute(int version, List<Node> nodes, Bytes destination, Bytes identifier) {
    /** The version in which a reply block carries one seed. Mixloom creates no other. */
    public static final int VERSION = 260;

    /** The version in which a reply block carries every hop's seed. */
    public static final int OLD_VERSION = 259;

    /** The most hops that fit a header. */
    public static final int MAX_HOPS = Headers.MAX_HOPS;

    /**
     * One hop.
     *
     * @param address 32 bytes, which the hop before it reads
     * @param delayNanos not sent for the last hop
     */
    public record Node(Bytes address, Bytes publicKey, long delayNanos) {}

    public SphinxRoute {
        if (nodes.isEmpty()
                || nodes.size() > MAX_HOPS
                || nodes.stream().anyMatch(node -> node.address().length() != Headers.ADDRESS_BYTES)
                || destination.length() != Headers.ADDRESS_BYTES
                || identifier.length() != Headers.IDENTIFIER_BYTES) {
            throw new IllegalArgumentException(
                    "a route has 1 to 5 hops, addresses of 32 bytes and an identifier of 16");
        }
    }
}
