package org.mixloom.api.load;

/**
 * One client's load. A model that only follows its timers needs neither call.
 *
 * <p>It is called by one thread at a time, and must not block.
 */
public interface Load {
    /** {@link LoadContext#hasRoom} may be true again. */
    default void onRoom() {}

    /** A whole reply has arrived. */
    default void onReply() {}
}
