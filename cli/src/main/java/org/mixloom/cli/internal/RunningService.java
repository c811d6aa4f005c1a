package org.mixloom.cli.internal;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.mixloom.api.GlobalId;
import org.mixloom.api.HostPort;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.matching.Matcher;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NetworkJson;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.NodeSettings;
import org.mixloom.core.internal.settings.Overrides;
import org.mixloom.core.internal.settings.SettingsException;
import org.mixloom.core.internal.settings.Topology;
import org.mixloom.infoservice.internal.Charter;
import org.mixloom.infoservice.internal.Identity;
import org.mixloom.infoservice.internal.InformationService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An information service, started from its node file. */
public final class RunningService implements RunningNode {
    private static final Logger LOG = LoggerFactory.getLogger(RunningService.class);

    private final Parts parts;
    private final HostPort address;

    private RunningService(Parts parts, HostPort address) {
        this.parts = parts;
        this.address = address;
    }

    /** Returns once it serves. The overrides apply to the network file that it publishes. */
    public static RunningService start(NodeSettings node, Overrides overrides, Plugins plugins, Consumer<String> status)
            throws IOException {
        var network =
                new Binder(plugins).bind(NetworkSettings.class, node.network().orElseThrow(), overrides);
        Matcher.check(network, plugins).forEach(LOG::warn);
        Matcher.checkInsecure(network, node);
        Charter charter = charter(node, network);
        return Parts.allOrNothing(parts -> {
            Identity identity = Identity.load(node.dataDir());
            parts.add(Folders.lock(node.dataDir()));
            var service = parts.add(InformationService.start(
                    node.listen().orElseThrow(), identity, charter, node.dataDir(), Clock.systemUTC()));
            status.accept(READY + "information service on " + service.address());
            return new RunningService(parts, service.address());
        });
    }

    /** Where it listens. */
    public HostPort address() {
        return address;
    }

    @Override
    public CompletableFuture<Void> ready() {
        return CompletableFuture.allOf();
    }

    @Override
    public CompletableFuture<Void> failure() {
        return new CompletableFuture<>();
    }

    @Override
    public void close() {
        parts.close();
    }

    private static Charter charter(NodeSettings node, NetworkSettings network) {
        List<Directory.Admitted> admitted = node.admit().stream()
                .map(mix -> new Directory.Admitted(Identity.idOf(mix.key()), mix.operator()))
                .toList();
        int hops = network.routeLength();
        if (!node.cascades().isEmpty() && network.topology() != Topology.CASCADE) {
            throw new SettingsException("cascades is set, but the network's topology is not cascade");
        }
        Set<GlobalId> unplaced = admitted.stream().map(Directory.Admitted::id).collect(Collectors.toSet());
        for (List<GlobalId> cascade : node.cascades()) {
            if (cascade.size() != hops) {
                throw new SettingsException("cascades has one of " + cascade.size() + " mixes, but hops is " + hops);
            }
            for (GlobalId mix : cascade) {
                if (!unplaced.remove(mix)) {
                    throw new SettingsException("cascades names mix " + mix + " twice, or its key is not under admit");
                }
            }
        }
        if (admitted.size() < hops) {
            LOG.warn("a route needs {} mixes, but admit lists {}", hops, admitted.size());
        }
        return Charter.of(NetworkJson.write(network), network, admitted, node.cascades(), node.mixTimeout());
    }
}
