package org.mixloom.recoding.internal;

import static org.mixloom.api.Capability.ADAPTIVE_ROUTING;
import static org.mixloom.api.Capability.DUPLEX;
import static org.mixloom.api.Capability.HOP_HEADERS;
import static org.mixloom.api.Capability.INSECURE;
import static org.mixloom.api.Capability.LENGTH_PRESERVING;
import static org.mixloom.api.Capability.MAKES_DUMMIES;
import static org.mixloom.api.Capability.RELIABLE;

import org.mixloom.api.PluginInfo;
import org.mixloom.api.Setting;
import org.mixloom.api.Traits;
import org.mixloom.api.recoding.Recoding;
import org.mixloom.api.recoding.RecodingPlugin;
import org.mixloom.recoding.internal.plain.PlainChannel;
import org.mixloom.recoding.internal.plain.PlainPackets;
import org.mixloom.recoding.internal.sphinx.SphinxRoute;

/** The paper's null cipher. */
public final class NoRecoding implements RecodingPlugin<NoRecoding.Settings> {
    /** The keys beside {@code plugin = none}. */
    public record Settings(
            @Setting(
                    doc = Common.PAYLOAD_DOC,
                    value = Common.PAYLOAD,
                    min = Common.PAYLOAD_MIN,
                    max = Common.PAYLOAD_MAX)
            int payloadSize,

            @Setting(doc = "True for channels on a cascade; false for packets that carry their route.", value = "true")
            boolean channels) {}

    @Override
    public PluginInfo<Settings> info() {
        return new PluginInfo<>("none", "1", "No cryptography at all, as a baseline for measurements.", Settings.class);
    }

    @Override
    public Traits traits(Settings settings) {
        Traits traits = settings.channels()
                ? Common.CHANNEL
                : Traits.of(DUPLEX, RELIABLE, HOP_HEADERS, MAKES_DUMMIES, ADAPTIVE_ROUTING);
        return traits.with(LENGTH_PRESERVING).with(INSECURE);
    }

    @Override
    public Recoding<?> create(Settings settings, int hops) {
        // Every route that Sphinx takes fits, so the two can be swapped in an experiment.
        return settings.channels()
                ? new PlainChannel(settings.payloadSize())
                : new PlainPackets(settings.payloadSize(), Math.max(hops, SphinxRoute.MAX_HOPS));
    }
}
