package org.mixloom.api.strategy;

/**
 * Decides when payloads leave. It holds none itself: Layer 4 fills each at the moment it is sent.
 *
 * <p>It is called by one thread at a time, and must not block.
 */
public interface Sender {
    /** The {@link SenderContext#backlog} may have grown. Needless calls are harmless. */
    void backlogChanged();

    /**
     * A message has arrived from the other end.
     *
     * @param dummy whether it was only padding
     */
    default void received(boolean dummy) {}
}
