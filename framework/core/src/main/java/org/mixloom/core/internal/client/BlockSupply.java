package org.mixloom.core.internal.client;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.core.internal.packet.Envelope;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.socket.SocketHost;

/** Keeps one session's last mix in reply blocks: sends more as they are used, and replaces those that would fail. */
final class BlockSupply {
    private static final int MAX_BLOCKS_IN_A_PACKET = 32;
    private static final int MAX_TARGET = 4096;

    private final SocketHost host;
    private final PacketPost post;
    private final ReplyBlocks replies;
    private final ReplyStock stock;
    private final int mostOutstanding;
    private final Map<GlobalId, Long> serials = new LinkedHashMap<>();
    private final Set<GlobalId> mixesUsed = new HashSet<>();
    private long epoch;
    private long firstOfEpoch;
    private boolean lacksRoute;

    BlockSupply(SocketHost host, PacketPost post, ReplyBlocks replies, boolean lone) {
        this.host = host;
        this.post = post;
        this.replies = replies;
        int most = (int) Math.min(MAX_TARGET, 2 * host.network().channelWindow().bytes() / host.cellSize() + 8);
        stock = new ReplyStock(lone, most);
        mostOutstanding = 3 * most;
        epoch = post.epoch();
    }

    ReplyStock stock() {
        return stock;
    }

    boolean needsRefill() {
        return !lacksRoute && stock.needsRefill(fitting(host.cellSize()));
    }

    /** Makes the blocks that are due, at least that many if asked, as far as they fit the room. */
    List<Bytes> make(PacketPost.Door door, GlobalId end, int room, int atLeast, ReplyBlocks.Recipient recipient) {
        expire();
        var blocks = new ArrayList<Bytes>();
        for (int count = Math.min(fitting(room), Math.max(atLeast, stock.deficit())); count > 0; count--) {
            Optional<PacketPost.Block> block = post.replyBlock(door, end, recipient);
            // Trying again at once would spin; the next probe does.
            lacksRoute = block.isEmpty();
            if (lacksRoute) {
                break;
            }
            blocks.add(block.get().created().block());
            mixesUsed.addAll(block.get().route());
            serials.put(block.get().created().id(), stock.issue());
        }
        for (Iterator<GlobalId> oldest = serials.keySet().iterator();
                serials.size() > mostOutstanding;
                oldest.remove()) {
            replies.forget(oldest.next());
        }
        return blocks;
    }

    void report(GlobalId block, Envelope.Reply reply) {
        stock.report(Objects.requireNonNullElse(serials.remove(block), 0L), reply.stock(), reply.highestSerial());
    }

    /**
     * Mixes accept a key until the end of the next epoch. Blocks from before this one are given up a quarter into it: a
     * busy session has used them by then, and clocks may still differ by half an epoch.
     */
    void expire() {
        long now = post.epoch();
        if (now != epoch) {
            stock.raiseFloor(now == epoch + 1 ? firstOfEpoch : stock.nextSerial());
            epoch = now;
            firstOfEpoch = stock.nextSerial();
        }
        NetworkSettings network = host.network();
        if (host.scope()
                .driver()
                .wallClock()
                .isAfter(network.startOfEpoch(epoch).plus(network.epoch().dividedBy(4)))) {
            stock.raiseFloor(firstOfEpoch);
        }
    }

    /** Gives up all blocks if any passes a mix that has restarted or gone. */
    void replaceThrough(Predicate<GlobalId> lost) {
        lacksRoute = false;
        if (mixesUsed.stream().anyMatch(lost)) {
            mixesUsed.clear();
            stock.raiseFloor(stock.nextSerial());
        }
    }

    void close() {
        serials.keySet().forEach(replies::forget);
        serials.clear();
    }

    private int fitting(int room) {
        return Math.min(MAX_BLOCKS_IN_A_PACKET, room / replies.blockSize());
    }
}
