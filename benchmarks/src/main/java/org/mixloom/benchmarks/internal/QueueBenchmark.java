package org.mixloom.benchmarks.internal;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.mixloom.core.internal.queue.LayerQueue;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The cost for each message of a queue between layers: on one thread, and with the consumer woken on another. */
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(QueueBenchmark.MESSAGES)
public class QueueBenchmark extends Timing {
    static final int MESSAGES = 64;
    private static final int CELL = 512;
    private static final int CAPACITY = 512 * 1024;

    @Param({"1", "64"})
    public int batchSize;

    private final LayerQueue<byte[]> local = new LayerQueue<>(CAPACITY, cell -> cell.length);
    private final LayerQueue<byte[]> shared = new LayerQueue<>(CAPACITY, cell -> cell.length);
    private final ExecutorService consumer = Executors.newSingleThreadExecutor();
    private final Semaphore room = new Semaphore(0);
    private final Runnable wakeProducer = room::release;
    private List<byte[]> batch = List.of();
    private int batchBytes;

    @Setup
    public void connect() {
        batch = Collections.nCopies(batchSize, new byte[CELL]);
        batchBytes = batchSize * (CELL + LayerQueue.ITEM_OVERHEAD);
        shared.consumedBy(() -> consumer.execute(() -> {
            while (!shared.takeOrWakeAll(batchBytes).isEmpty()) {}
        }));
    }

    @TearDown
    public void stop() {
        consumer.shutdown();
    }

    @Benchmark
    public List<byte[]> oneThread() {
        List<byte[]> taken = List.of();
        for (int sent = 0; sent < MESSAGES; sent += batchSize) {
            local.put(batch);
            taken = local.take(batchBytes);
        }
        return taken;
    }

    @Benchmark
    public void twoThreads() {
        for (int sent = 0; sent < MESSAGES; sent += batchSize) {
            shared.put(batch);
            if (!shared.hasRoom(wakeProducer)) {
                room.acquireUninterruptibly();
            }
        }
    }
}
