package org.mixloom.core.internal.driver;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Lets a thread that has woken an idle lane take that lane's turn itself, and so on down the line, for a moment. */
final class Errands {
    /** One thread's state. It keeps one lane at most, so that a second is not held up behind it. */
    private static final class Runner {
        boolean willing;

        @Nullable
        ThreadLane next;

        long restsUntil = System.nanoTime();
    }

    private final ThreadLocal<Runner> runners = ThreadLocal.withInitial(Runner::new);

    boolean after(BooleanSupplier handOver) {
        Runner runner = runners.get();
        long start = System.nanoTime();
        if (runner.willing || start - runner.restsUntil < 0) {
            return handOver.getAsBoolean();
        }
        runner.willing = true;
        try {
            boolean result = handOver.getAsBoolean();
            long deadline = start + ThreadLane.TURN_NANOS;
            for (ThreadLane lane = runner.next; lane != null && System.nanoTime() - deadline < 0; lane = runner.next) {
                runner.next = null;
                lane.takeTurn(deadline);
            }
            // So a busy thread leaves most work to the lanes, and has time for its own.
            runner.restsUntil = 2 * System.nanoTime() - start;
            return result;
        } finally {
            giveUp();
        }
    }

    /** Whether this thread will see to the lane. */
    boolean takes(ThreadLane lane) {
        Runner runner = runners.get();
        if (!runner.willing || runner.next != null) {
            return false;
        }
        runner.next = lane;
        return true;
    }

    /** Leaves whatever this thread had taken on to the lane's own. */
    void giveUp() {
        Runner runner = runners.get();
        ThreadLane left = runner.next;
        runner.willing = false;
        runner.next = null;
        if (left != null) {
            left.wake();
        }
    }
}
