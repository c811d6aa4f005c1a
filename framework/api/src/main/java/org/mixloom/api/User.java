package org.mixloom.api;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the user database: one channel through this mix. It says nothing about who is behind the channel.
 * Plug-ins attach their state to it, and that state goes when the channel does.
 *
 * <p>Any thread may attach and look up. An attached value belongs to the plug-in instance that holds its key.
 */
public final class User {
    /** Names one attachment and its type. Keys are equal only to themselves. */
    @SuppressWarnings("UnusedTypeParameter") // It ties get and put to one type.
    public static final class Key<T> {
        /** Creates a key that differs from all others. */
        public Key() {}
    }

    // Keys and values in turn. A user has two or three, read for every message and written once.
    private volatile Object[] attachments = {};

    /** Creates a user with nothing attached. */
    public User() {}

    /** The value attached under the key, or null. */
    @SuppressWarnings("unchecked")
    public <T> @Nullable T get(Key<T> key) {
        Object[] all = attachments;
        int index = indexOf(all, key);
        return index < all.length ? (T) all[index + 1] : null;
    }

    /** Attaches a value, replacing any under the same key. */
    public synchronized <T> void put(Key<T> key, T value) {
        int index = indexOf(attachments, key);
        Object[] all = Arrays.copyOf(attachments, Math.max(attachments.length, index + 2));
        all[index] = key;
        all[index + 1] = value;
        attachments = all;
    }

    private static int indexOf(Object[] all, Key<?> key) {
        int index = 0;
        while (index < all.length && all[index] != key) {
            index += 2;
        }
        return index;
    }
}
