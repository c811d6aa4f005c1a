package org.mixloom.transport.internal.quic;

import java.util.concurrent.Executor;

/**
 * Sends a heartbeat early when receipts stay away. If Netty finds its loss timer expired while it is sending, it lets QUIC
 * declare the loss but sends nothing, and sets no further timer. The lost bytes then wait until either end sends again.
 */
final class StallWatch {
    static final long TICK_MILLIS = 250;

    private final Executor afterATick;
    private final Runnable heartbeat;
    private boolean waiting;
    private boolean ticking;
    private long quietTicks;

    StallWatch(Executor afterATick, Runnable heartbeat) {
        this.afterATick = afterATick;
        this.heartbeat = heartbeat;
    }

    /** Notes that frames left or a receipt came, and whether any bytes still lack one. */
    void moved(boolean bytesInFlight) {
        waiting = bytesInFlight;
        quietTicks = 0;
        if (waiting && !ticking) {
            awaitTick();
        }
    }

    private void awaitTick() {
        ticking = true;
        afterATick.execute(this::tick);
    }

    private void tick() {
        ticking = false;
        if (waiting) {
            awaitTick();
            // Ever more rarely, since a peer that pushes back withholds receipts too.
            if (Long.bitCount(quietTicks++) == 1) {
                heartbeat.run();
            }
        }
    }
}
