package org.mixloom.core.internal.socket.datagram;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.core.internal.socket.frame.FrameType;
import org.mixloom.core.internal.socket.frame.PathTerms;

/** A datagram socket's options: on the wire, and what they ask of Layer 4 on a given path. */
final class DatagramFlags {
    // The bit of each is its place here.
    private static final List<DatagramOption> BITS = List.of(
            DatagramOption.DUPLEX,
            DatagramOption.CONNECTION_BASED,
            DatagramOption.RELIABLE,
            DatagramOption.ORDER_PRESERVING);
    private static final List<Set<DatagramOption>> SETS = IntStream.range(0, 1 << BITS.size())
            .mapToObj(flags -> BITS.stream()
                    .filter(option -> (flags >> BITS.indexOf(option) & 1) != 0)
                    .collect(Collectors.toCollection(() -> EnumSet.noneOf(DatagramOption.class))))
            .map(Collections::unmodifiableSet)
            .toList();

    private DatagramFlags() {}

    static byte of(Set<DatagramOption> options) {
        int flags = 0;
        for (DatagramOption option : options) {
            flags |= 1 << BITS.indexOf(option);
        }
        return (byte) flags;
    }

    static Set<DatagramOption> parse(int flags) throws RefusedException {
        if (flags < 0 || flags >= SETS.size()) {
            throw FrameType.malformed();
        }
        return SETS.get(flags);
    }

    /** Whether the datagrams are acknowledged. Packets that nothing links can be kept in order only by waiting for that. */
    static boolean sequenced(Set<DatagramOption> options, PathTerms path) {
        return options.contains(DatagramOption.RELIABLE)
                || (options.contains(DatagramOption.ORDER_PRESERVING)
                        && !options.contains(DatagramOption.CONNECTION_BASED)
                        && !path.channels());
    }

    /** Whether the datagrams carry their place in the socket's order, for a {@link Resequencer}. */
    static boolean numbered(Set<DatagramOption> options, PathTerms path) {
        return options.contains(DatagramOption.ORDER_PRESERVING)
                && !path.orderedAndReliable()
                && !sequenced(options, path);
    }

    static void check(Set<DatagramOption> options, PathTerms path) {
        if (!path.carriesReplies() && sequenced(options, path)) {
            String what = options.contains(DatagramOption.RELIABLE)
                    ? "reliable datagrams"
                    : "ordered datagrams that are not connection-based";
            throw new IllegalStateException("this network carries no replies, and " + what
                    + " must be acknowledged; its settings would need sockets = datagrams");
        }
    }
}
