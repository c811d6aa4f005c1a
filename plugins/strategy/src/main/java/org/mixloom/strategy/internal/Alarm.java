package org.mixloom.strategy.internal;

import org.jspecify.annotations.Nullable;
import org.mixloom.api.Context;
import org.mixloom.api.Timer;

/** One timer that can be moved. */
public final class Alarm {
    private final Context context;
    private final Runnable task;
    private @Nullable Timer timer;
    private long due;

    /** Creates an alarm that is not set. */
    public Alarm(Context context, Runnable task) {
        this.context = context;
        this.task = task;
    }

    /** Has the task run at this time on the context's clock, in place of any time set before. */
    public void setFor(long time) {
        if (timer == null || due != time) {
            clear();
            due = time;
            timer = context.schedule(Math.max(0, time - context.now()), this::ring);
        }
    }

    /** Makes sure that the task does not run. */
    public void clear() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }

    private void ring() {
        timer = null;
        task.run();
    }
}
