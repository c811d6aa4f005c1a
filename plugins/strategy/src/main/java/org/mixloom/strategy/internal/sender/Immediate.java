package org.mixloom.strategy.internal.sender;

import org.mixloom.api.NoSettings;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.strategy.Sender;
import org.mixloom.api.strategy.SenderContext;
import org.mixloom.api.strategy.SenderPlugin;
import org.mixloom.strategy.internal.CommonTraits;

/** Sends whatever there is, however little. */
public final class Immediate implements SenderPlugin<NoSettings> {
    @Override
    public PluginInfo<NoSettings> info() {
        return new PluginInfo<>(
                "immediate", "1", "Sends at once, without waiting for a payload to fill.", NoSettings.class);
    }

    @Override
    public Traits traits(NoSettings settings) {
        return CommonTraits.ORDERED;
    }

    @Override
    public Sender create(NoSettings settings, SenderContext context) {
        return () -> {
            boolean sent;
            do {
                sent = context.send();
            } while (sent);
        };
    }
}
