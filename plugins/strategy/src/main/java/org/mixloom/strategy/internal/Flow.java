package org.mixloom.strategy.internal;

import org.jspecify.annotations.Nullable;
import org.mixloom.api.Direction;
import org.mixloom.api.Message;
import org.mixloom.api.User;

/** One direction of one channel: the unit whose order matters. */
public record Flow(User user, Direction direction) {
    /** The flow of a cell, or null for a packet. */
    public static @Nullable Flow of(Message message) {
        User user = message.user();
        return user == null ? null : new Flow(user, message.direction());
    }
}
