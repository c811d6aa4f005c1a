package org.mixloom.core.internal.client;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.support.Alarm;
import org.mixloom.core.internal.driver.Scope;

/** Decides when a client's channels make way: each period gets a new shared one, and old or unused ones close. */
final class Renewal {
    private static final long UPKEEP_INTERVAL = Duration.ofSeconds(15).toNanos();

    /** The client. */
    interface Owner {
        /** New sockets now belong on other channels. */
        void periodBegan();

        /** Opens that channel, unless it is open already or cannot be opened now. */
        void open(ClientChannel.Use use);

        void close(ClientChannel channel);
    }

    private final Scope scope;
    private final Periods periods;
    private final @Nullable SpareChannel spare;
    private final Owner owner;
    private final Alarm successor;
    private boolean closed;

    Renewal(Scope scope, Periods periods, @Nullable SpareChannel spare, Owner owner) {
        this.scope = scope;
        this.periods = periods;
        this.spare = spare;
        this.owner = owner;
        successor = scope.alarm(this::openSuccessor);
    }

    void start() {
        if (periods.end()) {
            scope.lane().execute(this::beginPeriod);
        }
    }

    void close() {
        closed = true;
        successor.cancel();
    }

    /** An old channel closes among everybody else's, and not when its last socket does. */
    void retireLater(ClientChannel channel) {
        if (!periods.end()) {
            return;
        }
        long now = scope.now();
        if (channel.retiresAt.isEmpty() || channel.retiresAt.getAsLong() - now <= 0) {
            channel.retiresAt = OptionalLong.of(now + periods.earlyInNext());
        }
        channel.retirement = scope.lane().schedule(channel.retiresAt.getAsLong() - now, () -> {
            if (channel.use.period() < periods.current()
                    && channel.end.session().isIdle()) {
                owner.close(channel);
            } else {
                retireLater(channel);
            }
        });
    }

    /** Closes a proven channel once its label has not used it for a while, and keeps it alive until then. */
    void watch(ClientChannel channel) {
        channel.after(UPKEEP_INTERVAL, () -> {
            if (channel.isUnused() && !channel.usedLately) {
                owner.close(channel);
                return;
            }
            channel.usedLately = !channel.end.session().isIdle();
            channel.keepAlive();
            watch(channel);
        });
    }

    private void beginPeriod() {
        if (!closed) {
            owner.periodBegan();
            successor.setIn(periods.shortlyBeforeNext());
            Optional.ofNullable(spare).ifPresent(SpareChannel::periodBegan);
        }
    }

    /** Busy or idle, every client does this at a random time, so the new channel says nothing of the old one. */
    private void openSuccessor() {
        owner.open(ClientChannel.Use.shared(periods.current() + 1));
        scope.lane().schedule(periods.nanosUntilNext(), this::beginPeriod);
    }
}
