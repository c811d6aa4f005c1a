package org.mixloom.api.transport;

/**
 * One open link. Any thread may call it, and may hold locks while it does: no method blocks or calls the handler before
 * it returns. All are harmless when needless, or after the link has closed.
 */
public interface Link {
    /** Frames are waiting. The link calls {@link LinkHandler#poll} whenever it can send, until that returns none. */
    void wake();

    /** Reads again after {@link LinkHandler#received} returned false, even if that call has not returned yet. */
    void resumeReading();

    /** Closes without waiting for the peer. The handler then hears {@link LinkHandler#closed}. */
    void close();

    /**
     * Whether {@link LinkHandler#received} may go on to recode a few frames, and to run an application's handler, on the
     * caller's thread. That saves waking another, and suits an event loop that holds no lock during the call.
     */
    default boolean lendsItsThread() {
        return false;
    }
}
