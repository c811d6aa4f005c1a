package org.mixloom.transport.internal;

import org.mixloom.api.PluginInfo;
import org.mixloom.api.Setting;
import org.mixloom.api.Traits;
import org.mixloom.api.transport.Transport;
import org.mixloom.api.transport.TransportContext;
import org.mixloom.api.transport.TransportPlugin;

/** TLS over TCP with synchronous I/O, first come first served. */
public final class TcpBlockingPlugin implements TransportPlugin<TcpBlockingPlugin.Settings> {
    /** The keys of {@code tcp-blocking}. */
    public record Settings(
            @Setting(doc = Docs.MAX_BLOCKING_LINKS, value = "1024", min = "1", max = "16384")
            int maxLinks,

            @Setting(doc = Docs.MAX_LINKS_PER_ADDRESS, value = "64", min = "1")
            int maxLinksPerAddress,

            @Setting(doc = Docs.HEARTBEAT) Heartbeat heartbeat,
            @Setting(doc = Docs.HANDSHAKE) Handshake handshake) {}

    @Override
    public PluginInfo<Settings> info() {
        return new PluginInfo<>(
                "tcp-blocking", "1", "TLS 1.3 over TCP with synchronous I/O, first come first served.", Settings.class);
    }

    @Override
    public Traits traits(Settings settings) {
        return TcpPlugin.TRAITS;
    }

    @Override
    public Transport create(Settings settings, TransportContext context) {
        return new BlockingTransport(
                info().name(),
                new LinkRules(
                        context,
                        settings.heartbeat(),
                        settings.handshake(),
                        settings.maxLinks(),
                        settings.maxLinksPerAddress()),
                Turns.FIRST_COME);
    }
}
