package org.mixloom.embed;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.mixloom.api.GlobalId;
import org.mixloom.api.NoSettings;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.proxy.Proxy;
import org.mixloom.api.proxy.ProxyContext;
import org.mixloom.api.proxy.ProxyPlugin;
import org.mixloom.api.socket.ServicePorts;
import org.mixloom.cli.internal.RunningMix;
import org.mixloom.core.internal.settings.NodeSettings;

/** A mix in this JVM. Any thread may use it. */
public final class EmbeddedMix implements AutoCloseable {
    private final RunningMix node;

    private EmbeddedMix(RunningMix node) {
        this.node = node;
    }

    /** Starts from a node file with the default {@link NodeOptions}, and no services but those that the file names. */
    public static EmbeddedMix start(Path nodeFile) throws IOException {
        return start(NodeOptions.of(nodeFile), ports -> {});
    }

    /**
     * Starts, and waits until the directory lists the mix.
     *
     * @param services listens on service ports and advertises them, without blocking. It runs before any client can come,
     *     and again with fresh ports whenever the network's settings change.
     * @throws IOException with the cause in words, if the settings or the network are refused or the mix is not listed in time
     */
    public static EmbeddedMix start(NodeOptions options, Consumer<ServicePorts> services) throws IOException {
        return new EmbeddedMix(
                options.withPlugin(new Services(services)).start(NodeSettings.Role.MIX, RunningMix::start));
    }

    /** The identifier by which clients address it. */
    public GlobalId id() {
        return node.id();
    }

    /** Completes, always exceptionally, if the mix stops by itself, as when it refuses the network's new settings. */
    public CompletionStage<Void> failure() {
        return node.failure().minimalCompletionStage();
    }

    /** Drops what it holds, ends its threads and frees its ports and data folder, within a few seconds. */
    @Override
    public void close() {
        node.close();
    }

    /** As a proxy, the program's services start whenever the mix's parts do, and end with them. */
    private record Services(Consumer<ServicePorts> bind) implements ProxyPlugin.Distant<NoSettings> {
        @Override
        public PluginInfo<NoSettings> info() {
            return new PluginInfo<>("embedding-program", "1", "The program that started the mix.", NoSettings.class);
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
        public Proxy start(NoSettings settings, ServicePorts ports, ProxyContext context) {
            bind.accept(ports);
            return () -> {};
        }
    }
}
