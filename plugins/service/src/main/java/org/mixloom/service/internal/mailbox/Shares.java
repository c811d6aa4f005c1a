package org.mixloom.service.internal.mailbox;

import org.mixloom.api.User;
import org.mixloom.api.support.RateLimiter;

/** Keeps one channel from taking all of a store's writes, or all places in its queue. Packet sessions count as channels. */
final class Shares {
    /** Twice what an honest client has under way, and an eighth of the store's queue. */
    private static final int MOST_UNANSWERED = 128;

    private static final double SHARE_OF_THE_RATE = 1.0 / 8;

    /** What one channel has taken. */
    final class Share {
        private final RateLimiter own;
        private int unanswered;

        private Share(long now) {
            own = new RateLimiter(rate * SHARE_OF_THE_RATE, Math.max(1, rate * SHARE_OF_THE_RATE), now);
        }

        /** Counts a request until it is {@link #answered}, and says whether it may wait for the store. */
        boolean asked() {
            return ++unanswered <= MOST_UNANSWERED;
        }

        void answered() {
            unanswered--;
        }

        /** A channel may have the whole rate, but the second half of the burst only within its share. */
        boolean mayWrite(long now) {
            boolean withinShare = own.tryTake(1, now);
            return (withinShare || all.available(now) >= rate / 2.0) && all.tryTake(1, now);
        }
    }

    private final User.Key<Share> key = new User.Key<>();
    private final int rate;
    private final RateLimiter all;

    Shares(int writeRate, long now) {
        rate = writeRate;
        all = new RateLimiter(rate, rate, now);
    }

    Share of(User channel, long now) {
        Share share = channel.get(key);
        if (share == null) {
            share = new Share(now);
            channel.put(key, share);
        }
        return share;
    }
}
