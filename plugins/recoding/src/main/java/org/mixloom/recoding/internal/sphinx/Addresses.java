package org.mixloom.recoding.internal.sphinx;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Hop;
import org.mixloom.api.HopHeader;
import org.mixloom.api.recoding.RefusedException;

/**
 * How Mixloom fills Sphinx's opaque fields. An address is the next hop's identifier and then the Layer 3 header of the
 * hop that decrypts it. The last hop has no delay field, so its destination starts with its delay and eight zeros.
 */
final class Addresses {
    private Addresses() {}

    static SphinxRoute route(List<Hop> hops, GlobalId identifier) throws RefusedException {
        if (hops.isEmpty() || hops.size() > SphinxRoute.MAX_HOPS) {
            throw new RefusedException("bad-route");
        }
        var nodes = new ArrayList<SphinxRoute.Node>();
        HopHeader reader = HopHeader.NONE;
        for (Hop hop : hops) {
            nodes.add(new SphinxRoute.Node(
                    address(hop.mix(), reader), hop.key(), hop.header().delayNanos()));
            reader = hop.header();
        }
        var id = ByteBuffer.allocate(GlobalId.BYTES);
        identifier.write(id);
        Bytes destination = address(new GlobalId(reader.delayNanos(), 0), reader);
        return new SphinxRoute(SphinxRoute.VERSION, nodes, destination, Bytes.of(id.array()));
    }

    /** The identifier with which these bytes start. */
    static GlobalId id(byte[] bytes) {
        return GlobalId.read(ByteBuffer.wrap(bytes));
    }

    static HopHeader header(Unwrapped.Forward forward) {
        return header(forward.delayNanos(), forward.nextAddress());
    }

    static HopHeader header(Unwrapped.Final end) {
        return header(id(end.destination()).high(), end.destination());
    }

    private static HopHeader header(long delayNanos, byte[] address) {
        var in = ByteBuffer.wrap(address).position(GlobalId.BYTES);
        return new HopHeader(delayNanos, in.getLong(), in.getLong());
    }

    private static Bytes address(GlobalId start, HopHeader reader) {
        var out = ByteBuffer.allocate(Headers.ADDRESS_BYTES);
        start.write(out);
        return Bytes.of(out.putLong(reader.first()).putLong(reader.second()).array());
    }
}
