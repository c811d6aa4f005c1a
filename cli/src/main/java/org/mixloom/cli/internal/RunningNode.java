package org.mixloom.cli.internal;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.NodeSettings;
import org.mixloom.core.internal.settings.Overrides;
import org.mixloom.core.internal.settings.SettingsException;

/** One node of any role, or a whole network of them. Any number can run in one JVM. */
public interface RunningNode extends AutoCloseable {
    /** Starts the line that says that a node can serve. No other line on standard output holds the word. */
    String READY = "ready: ";

    /** Completes when it can first serve, or with the failure that came before. */
    CompletableFuture<Void> ready();

    /** Completes only with a failure that has stopped it. A {@link SettingsException} means that it refused the network. */
    CompletableFuture<Void> failure();

    /** Stops its parts in order, within a few seconds. */
    @Override
    void close();

    /**
     * Starts a node in the role that its settings name.
     *
     * @param status hears what the node waits for, and its ready line
     */
    static RunningNode start(NodeSettings node, Plugins plugins, Consumer<String> status) throws IOException {
        return switch (node.role().orElseThrow()) {
            case INFOSERVICE -> RunningService.start(node, Overrides.NONE, plugins, status);
            case MIX -> RunningMix.start(node, plugins, status);
            case CLIENT -> RunningClient.start(node, plugins, status);
        };
    }
}
