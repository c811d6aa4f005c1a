package org.mixloom.loadgen.internal.anonymity;

import java.time.Duration;
import java.util.List;
import org.mixloom.api.Setting;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.SettingsException;

/** An experiment's {@code anonymity} block. */
public record AnonymitySettings(
        @Setting(value = "true", doc = "Whether to measure anonymity, which slows a run down.")
        boolean enabled,

        @Setting(min = "1", max = "1000", doc = "The mixes, numbered from 1, that show the observer their permutation.")
        List<Integer> corruptMixes,

        @Setting(value = "1000", min = "1", max = "1000000", doc = "For how many delivered messages entropy is found.")
        int sampleSize,

        @Setting(value = "1s", min = "100us", max = "24h", doc = "The window in which the correlation attack counts.")
        Duration correlationWindow) {
    /** Refuses a corrupt mix that the network does not have. */
    public void check(NetworkSettings network) {
        for (int mix : corruptMixes) {
            if (mix > network.mixes()) {
                throw new SettingsException(
                        "anonymity.corrupt-mixes names mix " + mix + ", but network.mixes is " + network.mixes());
            }
        }
    }
}
