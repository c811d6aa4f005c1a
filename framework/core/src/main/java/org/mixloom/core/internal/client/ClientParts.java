package org.mixloom.core.internal.client;

import org.mixloom.api.Direction;
import org.mixloom.api.recoding.Recoding;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.driver.Counters;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.node.Environment;
import org.mixloom.core.internal.queue.MemoryBudget;
import org.mixloom.core.internal.settings.NetworkSettings;

/** What the parts of one client share. */
public record ClientParts(Environment env, Scope scope, Recoding<?> scheme, MemoryBudget budget, EntryChoice choice) {
    public static ClientParts create(Environment env, Scope scope, EntryChoice choice) {
        return new ClientParts(
                env,
                scope,
                env.network().scheme(),
                new MemoryBudget(env.resources().memoryBudget().bytes(), scope),
                choice);
    }

    NetworkSettings network() {
        return env.network();
    }

    Counters counters() {
        return env.counters();
    }

    /** A frame for the link to the entry, of a cell's size, that holds nothing but these first bytes. */
    Frame filler(Frame.Type type, long channel, byte[] start) {
        byte[] bytes = new byte[scheme.size(Direction.REQUEST, 0)];
        scope.random().nextBytes(bytes);
        System.arraycopy(start, 0, bytes, 0, start.length);
        return new Frame(type, channel, bytes);
    }
}
