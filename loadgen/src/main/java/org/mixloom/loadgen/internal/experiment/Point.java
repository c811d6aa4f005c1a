package org.mixloom.loadgen.internal.experiment;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.mixloom.api.Plugin;
import org.mixloom.core.internal.settings.Chosen;
import org.mixloom.core.internal.settings.Key;
import org.mixloom.core.internal.settings.NetworkSettings;

/**
 * One point of a sweep, checked and ready to run.
 *
 * @param number from 1
 * @param labels its value for each swept key
 * @param network the experiment's, with its sockets decided
 */
public record Point(
        int number, Map<String, String> labels, Experiment experiment, NetworkSettings network, List<Crowd> crowds) {
    public int clients() {
        return crowds.stream().mapToInt(Crowd::clients).sum();
    }

    /** The most demanding socket that these clients need. */
    public static NetworkSettings.SocketType socketsFor(List<Crowd> crowds) {
        return Collections.min(crowds.stream().map(Crowd::socket).toList());
    }

    /** The plug-ins that it uses. Those of a deployed network are not known beforehand. */
    List<Plugin<?>> plugins() {
        var all = new ArrayList<Plugin<?>>();
        for (Crowd crowd : crowds) {
            all.add(crowd.load().plugin());
            for (Key key : Key.of(NetworkSettings.class)) {
                for (NetworkSettings end : List.of(network, crowd.view(network))) {
                    if (experiment.clientFile().isEmpty() && key.valueIn(end) instanceof Chosen<?> chosen) {
                        all.add(chosen.plugin());
                    }
                }
            }
        }
        return all;
    }
}
