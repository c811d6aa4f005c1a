package org.mixloom.core.internal.sender;

import org.jspecify.annotations.Nullable;
import org.mixloom.api.Direction;
import org.mixloom.api.strategy.Sender;
import org.mixloom.api.strategy.SenderContext;
import org.mixloom.api.strategy.SenderPlugin;
import org.mixloom.core.internal.driver.LaneContext;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.driver.Wakeup;
import org.mixloom.core.internal.settings.Chosen;
import org.mixloom.core.internal.settings.NetworkSettings;

/** Runs one sender plug-in over whatever it sends from. */
public final class SenderHost extends LaneContext implements SenderContext {
    /** What a sender draws payloads from. */
    public interface Outflow {
        Backlog backlog();

        /** Whether the layer below takes more. If not, it runs the argument once it does. */
        boolean hasRoom(Runnable wake);

        /** Sends the next payload of a backlog that is not empty. */
        void send();

        void dummy();

        default void loop() {
            dummy();
        }

        /** The most payloads to send in one turn, so that a source that never runs dry leaves the lane to others too. */
        default int burst() {
            return 512;
        }

        /** Hands on what was sent during one call of the sender. */
        void flush();
    }

    private final Scope scope;
    private final Direction direction;
    private final Outflow outflow;
    private final Wakeup wake;
    private final Chosen<SenderPlugin<?>> chosen;
    private @Nullable Sender sender;
    private int sentThisTurn;
    // The sender has just been told of a backlog, and has sent nothing since.
    private boolean maySend;

    public SenderHost(Scope scope, NetworkSettings network, Direction direction, Outflow outflow) {
        this(scope, direction == Direction.REQUEST ? network.sender() : network.replySender(), direction, outflow);
    }

    private SenderHost(Scope scope, Chosen<SenderPlugin<?>> chosen, Direction direction, Outflow outflow) {
        super(scope, chosen.name());
        this.scope = scope;
        this.chosen = chosen;
        this.direction = direction;
        this.outflow = outflow;
        this.wake = scope.signal(() -> call(this::backlogChanged));
    }

    /** Creates the sender, which may begin to pad at once. */
    public void start() {
        call(() -> sender = create(chosen.plugin()));
        wake.run();
    }

    /** Tells the sender soon that the backlog may have grown. */
    public void wake() {
        wake.run();
    }

    public void received(boolean dummy) {
        Sender current = sender;
        if (current != null) {
            call(() -> current.received(dummy));
        }
    }

    @Override
    public Direction direction() {
        return direction;
    }

    @Override
    public Backlog backlog() {
        if (sentThisTurn >= outflow.burst()) {
            wake.run();
            return Backlog.EMPTY;
        }
        Backlog backlog = outflow.backlog();
        maySend = backlog != Backlog.EMPTY && outflow.hasRoom(wake);
        return maySend ? backlog : Backlog.EMPTY;
    }

    @Override
    public boolean send() {
        boolean any = maySend || backlog() != Backlog.EMPTY;
        maySend = false;
        if (any) {
            sentThisTurn++;
            outflow.send();
        }
        return any;
    }

    @Override
    public void dummy() {
        maySend = false;
        if (outflow.hasRoom(wake)) {
            scope.counters().count("dummies-sent", 1);
            outflow.dummy();
        }
    }

    @Override
    public void loop() {
        maySend = false;
        if (outflow.hasRoom(wake)) {
            outflow.loop();
        }
    }

    @Override
    protected void enter(Runnable call) {
        sentThisTurn = 0;
        maySend = false;
        call.run();
        outflow.flush();
    }

    private void backlogChanged() {
        if (sender != null) {
            sender.backlogChanged();
        }
    }

    private <S extends Record> Sender create(SenderPlugin<S> plugin) {
        return plugin.create(chosen.settingsFor(plugin), this);
    }
}
