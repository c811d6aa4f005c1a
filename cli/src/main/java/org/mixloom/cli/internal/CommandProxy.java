package org.mixloom.cli.internal;

import com.typesafe.config.Config;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.mixloom.api.NoSettings;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.proxy.Proxy;
import org.mixloom.api.proxy.ProxyContext;
import org.mixloom.api.proxy.ProxyPlugin;
import org.mixloom.api.socket.ServicePorts;
import org.mixloom.api.socket.Sockets;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NodeSettings;

/** Lets a command use a node's sockets as a proxy would. It is started anew whenever the node's parts are. */
record CommandProxy(BiConsumer<Sockets, ProxyContext> inClient, Consumer<ServicePorts> inMix)
        implements ProxyPlugin.Local<NoSettings>, ProxyPlugin.Distant<NoSettings> {
    /** A node's settings with this among its proxies. */
    NodeSettings addTo(NodeSettings.Role role, Config file, SettingsOptions options) {
        return new Binder(options.plugins().with(this))
                .node(role, options.overrides().applyTo(file));
    }

    @Override
    public PluginInfo<NoSettings> info() {
        return new PluginInfo<>("running-command", "1", "The command that started the node.", NoSettings.class);
    }

    @Override
    public Traits traits(NoSettings settings) {
        return Traits.of();
    }

    @Override
    public boolean enabled(NoSettings settings) {
        return true;
    }

    @Override
    public Proxy start(NoSettings settings, Sockets sockets, ProxyContext context) {
        inClient.accept(sockets, context);
        return () -> {};
    }

    @Override
    public Proxy start(NoSettings settings, ServicePorts ports, ProxyContext context) {
        inMix.accept(ports);
        return () -> {};
    }
}
