package org.mixloom.api.load;

/** One client's load. A model that only follows its timers needs neither call. */
public interface Load {
    /** {@link LoadContext#hasRoom} may be true again. */
    default void onRoom() {}

    /** A whole reply has arrived. */
    default void onReply() {}
}
