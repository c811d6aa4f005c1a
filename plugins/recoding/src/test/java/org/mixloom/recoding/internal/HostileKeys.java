package org.mixloom.recoding.internal;

import java.util.ArrayList;
import java.util.List;
import org.mixloom.api.Bytes;
import org.mixloom.api.Hop;
import org.mixloom.api.HopHeader;
import org.mixloom.recoding.internal.crypto.Kem;
import org.mixloom.recoding.internal.crypto.X25519;
import org.mixloom.testkit.internal.Tape;
import org.mixloom.testkit.recoding.TestRoute;

/** A mix may publish any bytes as its key. */
public final class HostileKeys {
    /** What a sender may answer. */
    public static final List<String> REFUSALS = List.of(Kem.BAD_KEY, X25519.BAD_POINT);

    private HostileKeys() {}

    /** The route, with one mix's key changed or replaced. */
    public static List<Hop> on(TestRoute<?> route, Tape tape) {
        var hops = new ArrayList<>(route.hops());
        int position = tape.below(hops.size());
        byte[] key = tape.patched(hops.get(position).key().toArray());
        hops.set(
                position,
                new Hop(hops.get(position).mix(), Bytes.of(tape.flag() ? tape.chunk() : key), HopHeader.NONE));
        return hops;
    }
}
