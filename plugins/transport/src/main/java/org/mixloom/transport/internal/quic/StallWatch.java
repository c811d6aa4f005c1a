package org.mixloom.transport.internal.quic;

import java.util.concurrent.TimeUnit;
import org.mixloom.transport.internal.link.LoopLink;

/**
 * Sends a heartbeat early when receipts stay away. If Netty finds its loss timer expired while it is sending, it lets QUIC
 * declare the loss but sends nothing, and sets no further timer. The lost bytes then wait until either end sends again.
 */
final class StallWatch {
    private static final long TICK_MILLIS = 250;

    private final LoopLink link;
    private final Runnable heartbeat;
    private boolean waiting;
    private boolean ticking;
    private long quietTicks;

    StallWatch(LoopLink link, Runnable heartbeat) {
        this.link = link;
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
        link.loop.schedule(() -> link.attempt(this::tick), TICK_MILLIS, TimeUnit.MILLISECONDS);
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
