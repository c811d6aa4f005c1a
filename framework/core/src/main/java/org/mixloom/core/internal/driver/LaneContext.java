package org.mixloom.core.internal.driver;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Board;
import org.mixloom.api.Bytes;
import org.mixloom.api.Context;
import org.mixloom.api.Timer;

/** The {@link Context} that each layer's own context adds its few methods to. */
public class LaneContext implements Context {
    private final Scope scope;
    private final String plugin;
    private volatile boolean ended;

    public LaneContext(Scope scope, String plugin) {
        this.scope = scope;
        this.plugin = plugin;
    }

    /** Makes a call that the plug-in asked for. A layer adds what surrounds all its calls, such as a lock or a flush. */
    protected void enter(Runnable call) {
        call.run();
    }

    /** Calls the plug-in, unless its life has ended. An exception costs this call only. */
    public final void call(Runnable task) {
        enter(() -> guarded(task));
    }

    private void guarded(Runnable task) {
        try {
            if (!ended) {
                task.run();
            }
        } catch (RuntimeException e) {
            fault(e);
        }
    }

    public final void fault(RuntimeException e) {
        scope.counters().fault(plugin, e);
    }

    protected final boolean hasEnded() {
        return ended;
    }

    /** Silences the plug-in's timers. */
    public final void end() {
        ended = true;
    }

    @Override
    public long now() {
        return scope.now();
    }

    @Override
    public final Instant wallClock() {
        return scope.driver().wallClock();
    }

    @Override
    public Timer schedule(long delayNanos, Runnable task) {
        var timer = new PluginTimer(task);
        timer.scheduled = scope.lane().schedule(delayNanos, timer::enter);
        return timer;
    }

    @Override
    public final SecureRandom random() {
        return scope.random();
    }

    @Override
    public final void count(String name, long amount) {
        scope.counters().count(plugin + "." + name, amount);
    }

    @Override
    public final Board board() {
        return new Board() {
            @Override
            public void post(String topic, Bytes body) {
                scope.board().post(topic, body);
            }

            @Override
            public void read(String topic, Consumer<List<Post>> then) {
                scope.board().read(topic, posts -> scope.lane().execute(() -> call(() -> then.accept(posts))));
            }
        };
    }

    /** A strategy may cancel from a worker while the timer's thread is already waiting for its turn. */
    private final class PluginTimer implements Timer, Runnable {
        private @Nullable Runnable task;
        private @Nullable Timer scheduled;

        PluginTimer(Runnable task) {
            this.task = task;
        }

        void enter() {
            LaneContext.this.enter(this);
        }

        @Override
        public void run() {
            // Not through guarded: a call site that sees only timers' tasks can be inlined.
            try {
                if (task != null && !ended) {
                    task.run();
                }
            } catch (RuntimeException e) {
                fault(e);
            }
        }

        @Override
        public void cancel() {
            task = null;
            if (scheduled != null) {
                scheduled.cancel();
            }
        }
    }
}
