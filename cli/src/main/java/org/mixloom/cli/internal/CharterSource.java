package org.mixloom.cli.internal;

import com.typesafe.config.Config;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mixloom.core.internal.matching.Matcher;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NetworkJson;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.NodeSettings;
import org.mixloom.core.internal.settings.Overrides;
import org.mixloom.core.internal.settings.SettingsFile;
import org.mixloom.infoservice.internal.Admissions;
import org.mixloom.infoservice.internal.Charter;
import org.mixloom.infoservice.internal.Complaint;
import org.mixloom.infoservice.internal.Identity;
import org.mixloom.infoservice.internal.Roster;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads what a service's operator has decided from the files that hold it. One thread uses it. */
final class CharterSource {
    private static final Logger LOG = LoggerFactory.getLogger(CharterSource.class);

    private record Checked(Config config, NetworkSettings settings, String json) {}

    private final Complaint cascades = new Complaint("the declared cascades");
    private final Overrides overrides;
    private final Plugins plugins;
    private @Nullable Checked last;

    /** The overrides apply to the network file. */
    CharterSource(Overrides overrides, Plugins plugins) {
        this.overrides = overrides;
        this.plugins = plugins;
    }

    Charter read(NodeSettings node) throws IOException {
        Checked network = network(node);
        Roster roster = roster(node, network.settings(), new Admissions(node.dataDir()).read());
        if (roster.groups().size() < node.cascades().size()) {
            cascades.raise("one names a mix that is not admitted, and is not published until it is");
        } else {
            cascades.clear();
        }
        return new Charter(
                network.json(),
                network.settings().directoryLifetime(),
                roster.admitted(),
                roster.groups(),
                node.mixTimeout());
    }

    /** The mixes under {@code admit} come first, and then the decisions made by command. */
    static Roster roster(NodeSettings node, NetworkSettings network, List<Admissions.Decision> decisions) {
        var all = new ArrayList<Admissions.Decision>();
        for (NodeSettings.Admission mix : node.admit()) {
            all.add(new Admissions.Decision(
                    true, Identity.idOf(mix.key()), mix.operator().orElse(""), 0));
        }
        all.addAll(decisions);
        return new Roster(all, network.topology(), network.routeLength(), node.cascades());
    }

    private Checked network(NodeSettings node) {
        Config config = overrides.applyTo(SettingsFile.read(node.network().orElseThrow()));
        if (last == null || !last.config().equals(config)) {
            var settings = new Binder(plugins).bind(NetworkSettings.class, config);
            List<String> warnings = Matcher.check(settings, plugins);
            Matcher.checkInsecure(settings, node);
            warnings.forEach(LOG::warn);
            last = new Checked(config, settings, NetworkJson.write(settings));
        }
        return last;
    }
}
