package org.mixloom.core.internal.settings;

import org.mixloom.api.Capability;
import org.mixloom.api.Plugin;
import org.mixloom.api.Traits;

/** A block that names a plug-in, such as {@code strategy { plugin = no-delay }}, with that plug-in's own settings. */
public record Chosen<P extends Plugin<?>>(P plugin, Record settings) {
    public String name() {
        return plugin.info().name();
    }

    public Traits traits() {
        return traitsOf((Plugin<?>) plugin);
    }

    public boolean has(Capability capability) {
        return traits().has(capability);
    }

    /** The settings, typed for {@link #plugin} once a generic method has captured its type. */
    public <S extends Record> S settingsFor(Plugin<S> captured) {
        return captured.info().settings().cast(settings);
    }

    private <S extends Record> Traits traitsOf(Plugin<S> captured) {
        return captured.traits(settingsFor(captured));
    }
}
