package org.mixloom.core.internal.driver;

import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Timer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The driver of a deployed node: a thread for each lane, the system's clocks and secure generators. */
public final class ThreadDriver implements Driver {
    private static final Logger LOG = LoggerFactory.getLogger(ThreadDriver.class);
    private static final int WAITING_SET_UPS = 2048;

    private final String name;
    private final int maxLanes;
    private final List<ThreadLane> lanes = new ArrayList<>();
    private final ThreadPoolExecutor setUps;
    private final ThreadLane background;
    private int handedOut;

    public ThreadDriver(String name) {
        this(name, Integer.MAX_VALUE);
    }

    /** A driver whose lanes share that many threads, for thousands of clients in one process. */
    public ThreadDriver(String name, int maxLanes) {
        this.name = name;
        this.maxLanes = maxLanes;
        int threads = Math.max(1, cores() / 2);
        setUps = new ThreadPoolExecutor(
                threads, threads, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(WAITING_SET_UPS), named("set-up"));
        background = new ThreadLane(named("background"));
    }

    @Override
    public long now() {
        return System.nanoTime();
    }

    @Override
    public Instant wallClock() {
        return Instant.now();
    }

    @Override
    public SecureRandom newRandom() {
        try {
            // The default generator shares one lock across the JVM.
            return SecureRandom.getInstance("DRBG");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this JDK has no DRBG", e);
        }
    }

    @Override
    public synchronized Lane newLane(String purpose) {
        if (lanes.size() < maxLanes) {
            lanes.add(new ThreadLane(named(purpose)));
        }
        return lanes.get(handedOut++ % lanes.size());
    }

    @Override
    public int cores() {
        return Runtime.getRuntime().availableProcessors();
    }

    @Override
    public boolean trySetUp(Runnable work) {
        try {
            setUps.execute(guarded(work));
            return true;
        } catch (RejectedExecutionException e) {
            return false;
        }
    }

    @Override
    public void inBackground(Runnable work) {
        background.execute(work);
    }

    @Override
    public synchronized void close() {
        setUps.shutdownNow();
        background.stop();
        lanes.forEach(ThreadLane::stop);
    }

    private ThreadFactory named(String purpose) {
        return task -> {
            var thread = new Thread(task, name + "-" + purpose);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** An executor would swallow the failure in a future that nobody reads. */
    private static Runnable guarded(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                LOG.error("A task failed: {}", Faults.describe(e));
            }
        };
    }

    private static final class ThreadLane implements Lane {
        private final ScheduledThreadPoolExecutor executor;
        // Confined to the lane's thread.
        private final Queue<Runnable> afterThisTask = new ArrayDeque<>(0);
        private volatile @Nullable Thread thread;

        ThreadLane(ThreadFactory threads) {
            // Transports and proxies may still hand in tasks while a node stops.
            executor = new ScheduledThreadPoolExecutor(
                    1,
                    work -> threads.newThread(() -> {
                        thread = Thread.currentThread();
                        work.run();
                    }),
                    new ThreadPoolExecutor.DiscardPolicy());
            executor.setRemoveOnCancelPolicy(true);
        }

        @Override
        public void execute(Runnable task) {
            executor.execute(turn(task));
        }

        @Override
        public Timer schedule(long delayNanos, Runnable task) {
            Future<?> future = executor.schedule(turn(task), delayNanos, TimeUnit.NANOSECONDS);
            return () -> future.cancel(false);
        }

        @Override
        public void runAndWait(Runnable task) {
            if (executor.isShutdown()) {
                return;
            }
            if (isCurrent()) {
                // Waiting would block the lane, and running it now would pull state from under the task that called.
                afterThisTask.add(task);
                return;
            }
            var done = new FutureTask<>(turn(task), true);
            executor.execute(done);
            try {
                done.get(2, TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (ExecutionException | TimeoutException e) {
                LOG.warn("A part of the node did not stop in time");
            }
        }

        /** A handler that stops its own node still has the rest to close, so it is not interrupted. */
        void stop() {
            boolean spared = isCurrent() && !Thread.currentThread().isInterrupted();
            executor.shutdownNow();
            if (spared) {
                Thread.interrupted();
            }
        }

        private boolean isCurrent() {
            return Thread.currentThread().equals(thread);
        }

        private Runnable turn(Runnable task) {
            return () -> {
                for (Runnable next = task; next != null; next = afterThisTask.poll()) {
                    guarded(next).run();
                }
            };
        }
    }
}
