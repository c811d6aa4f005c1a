package org.mixloom.api.load;

import org.mixloom.api.Capability;
import org.mixloom.api.InvalidSettingException;
import org.mixloom.api.Plugin;
import org.mixloom.api.Traits;

/**
 * A traffic model, chosen as an experiment's {@code load}. Like the plug-ins of Layers 2 to 4 it owns no thread, lock,
 * clock or generator, so the same class drives real and simulated runs.
 */
public interface LoadPlugin<S extends Record> extends Plugin<S> {
    /**
     * Prepares the model for a group of clients, before anything runs. This is the place to read a file.
     *
     * @throws InvalidSettingException if the settings, or what they name, cannot be used
     */
    Workload prepare(S settings);

    /** {@link Capability#DUPLEX} if it asks for replies, and {@link Capability#RELIABLE} if it needs a stream. */
    @Override
    default Traits traits(S settings) {
        return Traits.of();
    }
}
