package org.mixloom.core.internal.socket;

import java.nio.ByteBuffer;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.mixloom.api.socket.DatagramSocket;
import org.mixloom.core.internal.queue.LayerQueue;
import org.mixloom.core.internal.queue.MemoryBudget;

/** Keeps the order of one socket's unreliable datagrams: waits a while for a missing one, and then goes on without it. */
final class Resequencer {
    private static final int MAX_HELD_BYTES = 2 * DatagramSocket.MAX_BYTES;

    private record Held(ByteBuffer datagram, long since) {}

    private final SocketHost host;
    private final Consumer<byte[]> reader;
    private final TreeMap<Long, Held> held = new TreeMap<>();
    private final Alarm wait;
    private MemoryBudget.Account account;
    private long heldBytes;
    private long next;
    private int nextToSend;

    Resequencer(SocketHost host, Consumer<byte[]> reader) {
        this.host = host;
        this.reader = reader;
        wait = new Alarm(host.scope(), this::skip);
        account = openAccount();
    }

    /** The place of the next datagram in the other direction. */
    int nextToSend() {
        return nextToSend++;
    }

    boolean isEmpty() {
        return held.isEmpty();
    }

    void add(int number, byte[] datagram) {
        long place = Acknowledgement.widen(number, next);
        if (place < next
                || held.putIfAbsent(
                                place,
                                new Held(ByteBuffer.wrap(datagram), host.scope().now()))
                        != null) {
            host.scope().counters().drop("datagram-late");
            return;
        }
        heldBytes += cost(datagram);
        account.add(cost(datagram));
        release();
        while (heldBytes > MAX_HELD_BYTES) {
            skip();
        }
    }

    /** Hands on all that is held. */
    void flush() {
        while (!held.isEmpty()) {
            skip();
        }
        wait.cancel();
    }

    private void skip() {
        if (!held.isEmpty()) {
            next = held.firstKey();
            release();
        }
    }

    private void release() {
        for (Held first = held.remove(next); first != null; first = held.remove(next)) {
            next++;
            heldBytes -= cost(first.datagram().array());
            account.remove(cost(first.datagram().array()));
            reader.accept(first.datagram().array());
        }
        if (held.isEmpty()) {
            wait.clear();
        } else {
            long waited = host.scope().now() - held.firstEntry().getValue().since();
            wait.setIn(Math.max(0, host.path().reordering() - waited));
        }
    }

    private MemoryBudget.Account openAccount() {
        return host.budget()
                .open(() -> host.scope().lane().execute(() -> {
                    flush();
                    account = openAccount();
                }));
    }

    private static int cost(byte[] datagram) {
        return datagram.length + LayerQueue.ITEM_OVERHEAD;
    }
}
