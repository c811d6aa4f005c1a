package org.mixloom.core.internal.queue;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Message;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.driver.Lane;

/**
 * A queue between two layers, bounded in bytes and moved in batches. It blocks its consumer while empty and its
 * producers while full. What blocks is the stage, which is woken by a callback, and not a thread: an event loop must go
 * on, a worker must go on serving the other direction, and virtual time has no second thread.
 *
 * <p>A producer finishes the batch in hand, so each may overfill the queue by one batch.
 */
public final class LayerQueue<T> {
    /** What an item costs beside its bytes, so that empty ones are bounded too. */
    public static final int ITEM_OVERHEAD = 64;

    // Waking thousands of links at once would let each add its batch.
    private static final int WOKEN_AT_ONCE = 16;

    @SuppressWarnings("rawtypes")
    private static final AtomicLongFieldUpdater<LayerQueue> BYTES =
            AtomicLongFieldUpdater.newUpdater(LayerQueue.class, "bytes");

    private final long capacity;
    private final ToIntFunction<T> length;

    // A consumer that keeps up takes everything, and gets this very list. Otherwise all items are in the backlog.
    private @Nullable ArrayList<T> whole;
    // Or there is just one item, as there mostly is in a simulation.
    private @Nullable T only;
    private final Queue<T> backlog;
    private final boolean firstInFirstOut;
    private final Set<Runnable> blocked = new LinkedHashSet<>();
    private volatile @Nullable Runnable wakeConsumers;
    private @Nullable Predicate<T> shortcut;
    private volatile long bytes;
    private volatile boolean anyBlocked;
    private boolean closed;
    private boolean shared = true;

    /** A queue of messages, frames or byte arrays. One function measures them all, so that the compiler can inline it. */
    public LayerQueue(long capacity) {
        this(capacity, LayerQueue::lengthOf);
    }

    public LayerQueue(long capacity, ToIntFunction<T> length) {
        this(capacity, length, new ArrayDeque<>(0));
    }

    /** Hands items out in the order of the given empty queue. */
    public LayerQueue(long capacity, ToIntFunction<T> length, Queue<T> items) {
        backlog = items;
        firstInFirstOut = items instanceof ArrayDeque;
        this.capacity = capacity;
        this.length = length;
    }

    /** Before its first use: names a lane of its node, so that it takes no lock if that has no other threads. */
    public LayerQueue<T> on(Lane lane) {
        shared = lane.hasOtherThreads();
        return this;
    }

    /** Adds a consumer, which is woken when the queue stops being empty and then takes until it is empty again. */
    public synchronized void consumedBy(Runnable wake) {
        Runnable others = wakeConsumers;
        shortcut = null;
        wakeConsumers = others == null
                ? wake
                : () -> {
                    others.run();
                    wake.run();
                };
    }

    /** The same for a consumer that can sometimes deal with an item at once. It is asked only while it is the only one. */
    synchronized void consumedBy(Runnable wake, Predicate<T> takesAtOnce) {
        boolean alone = wakeConsumers == null;
        consumedBy(wake);
        shortcut = alone ? takesAtOnce : null;
    }

    /** For a link that is delivering: adds the item, unless it is next in line and the consumer deals with it in this call. */
    public void deliver(T item) {
        if (shared || shortcut == null || closed || bytes > 0 || anyBlocked || !shortcut.test(item)) {
            put(List.of(item));
        }
    }

    /** Adds the whole batch, room or not. Returns false, and adds nothing, once the queue is closed. */
    public boolean put(List<T> batch) {
        return put(batch, false);
    }

    /** Like {@link #put}, for a caller that is done with the list, which may then reach the consumer without a copy. */
    public boolean takeOver(List<T> batch) {
        return put(batch, true);
    }

    private boolean put(List<T> batch, boolean givenUp) {
        long before;
        if (shared) {
            synchronized (this) {
                before = add(batch, givenUp);
            }
        } else {
            before = add(batch, givenUp);
        }
        Runnable wake = wakeConsumers;
        if (before == 0 && wake != null && !batch.isEmpty()) {
            wake.run();
        }
        return before >= 0;
    }

    /** Returns the bytes that were queued before, or -1 if it is closed. */
    private long add(List<T> batch, boolean givenUp) {
        if (closed) {
            return -1;
        }
        long before = bytes;
        if (before == 0 && firstInFirstOut && !shared && batch.size() == 1) {
            only = batch.get(0);
            setBytes(weight(only));
            return 0;
        }
        return addAll(batch, givenUp);
    }

    private long addAll(List<T> batch, boolean givenUp) {
        long before = bytes;
        long added = 0;
        for (int index = 0; index < batch.size(); index++) {
            added += weight(batch.get(index));
        }
        if (only != null) {
            whole = new ArrayList<>(1 + batch.size());
            whole.add(only);
            only = null;
        }
        if (whole != null) {
            whole.addAll(batch);
        } else if (before > 0 || !firstInFirstOut) {
            for (int index = 0; index < batch.size(); index++) {
                backlog.add(batch.get(index));
            }
        } else if (added > 0) {
            whole = givenUp && batch instanceof ArrayList<T> list ? list : copyOf(batch);
        }
        setBytes(before + added);
        return before;
    }

    /** Whether a producer may go on. If not, it is blocked until the queue has drained to half, and then woken once. */
    public boolean hasRoom(Runnable wakeProducer) {
        if (!isFull()) {
            return true;
        }
        synchronized (this) {
            if (isFull()) {
                blocked.add(wakeProducer);
                anyBlocked = true;
                return false;
            }
            return true;
        }
    }

    /** Removes about that many bytes: at least one item, unless the queue is empty. */
    public List<T> take(int maxBytes) {
        if (bytes == 0 && !anyBlocked) {
            return List.of();
        }
        if (!shared && !anyBlocked) {
            return remove(maxBytes);
        }
        List<T> batch;
        List<Runnable> woken = List.of();
        synchronized (this) {
            batch = remove(maxBytes);
            if (anyBlocked && bytes <= capacity / 2) {
                woken = unblock(WOKEN_AT_ONCE);
            }
        }
        if (!woken.isEmpty()) {
            woken.forEach(Runnable::run);
        }
        return batch;
    }

    /** Whether producers are still blocked. A consumer with many of them then takes again shortly, even if empty. */
    public boolean hasBlockedProducers() {
        return anyBlocked;
    }

    /** Stops blocking a producer that has gone. */
    public synchronized void forget(Runnable wakeProducer) {
        blocked.remove(wakeProducer);
        anyBlocked = !blocked.isEmpty();
    }

    /** Takes for a consumer that stops at the first empty batch, as a link does, so no producer stays blocked after it. */
    public List<T> takeOrWakeAll(int maxBytes) {
        List<T> batch = take(maxBytes);
        while (batch.isEmpty() && hasBlockedProducers()) {
            batch = take(maxBytes);
        }
        return batch;
    }

    public boolean isFull() {
        return bytes >= capacity;
    }

    public boolean isEmpty() {
        return bytes == 0;
    }

    public long bytes() {
        return bytes;
    }

    /** Discards everything, wakes all producers, and returns how many items were lost. */
    public int close() {
        int lost;
        List<Runnable> woken;
        synchronized (this) {
            closed = true;
            lost = only != null ? 1 : whole != null ? whole.size() : backlog.size();
            only = null;
            whole = null;
            backlog.clear();
            bytes = 0;
            woken = unblock(Integer.MAX_VALUE);
        }
        woken.forEach(Runnable::run);
        return lost;
    }

    private List<Runnable> unblock(int most) {
        var woken = new ArrayList<Runnable>();
        for (Iterator<Runnable> oldest = blocked.iterator(); oldest.hasNext() && woken.size() < most; ) {
            woken.add(oldest.next());
            oldest.remove();
        }
        anyBlocked = !blocked.isEmpty();
        return woken;
    }

    private List<T> remove(int maxBytes) {
        T one = only;
        if (one != null) {
            only = null;
            setBytes(0);
            return List.of(one);
        }
        List<T> all = whole;
        if (all != null && (bytes <= maxBytes || all.size() == 1)) {
            whole = null;
            setBytes(0);
            return all;
        }
        return bytes > 0 ? takePart(maxBytes) : List.of();
    }

    private void setBytes(long now) {
        if (shared) {
            bytes = now;
        } else {
            BYTES.lazySet(this, now);
        }
    }

    /** Unlike the list's own constructor, it copies once and makes no call that could go anywhere. */
    @SuppressWarnings("NonApiType") // The field has this type so that calls on it are direct.
    private static <T> ArrayList<T> copyOf(List<T> batch) {
        var copy = new ArrayList<T>(batch.size());
        for (int index = 0; index < batch.size(); index++) {
            copy.add(batch.get(index));
        }
        return copy;
    }

    private List<T> takePart(int maxBytes) {
        if (whole != null) {
            backlog.addAll(whole);
            whole = null;
        }
        var batch = new ArrayList<T>(Math.min(backlog.size(), 128));
        long taken = 0;
        while (!backlog.isEmpty() && taken < maxBytes) {
            T item = backlog.remove();
            batch.add(item);
            taken += weight(item);
        }
        setBytes(bytes - taken);
        return batch;
    }

    private static int lengthOf(Object item) {
        if (item instanceof Message message) {
            return message.payload().length;
        }
        return item instanceof Frame frame ? frame.bytes().length : ((byte[]) item).length;
    }

    private int weight(T item) {
        return length.applyAsInt(item) + ITEM_OVERHEAD;
    }
}
