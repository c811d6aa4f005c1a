package org.mixloom.core.internal.node;

import java.time.Duration;
import org.mixloom.core.internal.directory.DirectoryFeed;
import org.mixloom.core.internal.driver.Counters;
import org.mixloom.core.internal.driver.Driver;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.link.Transports;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.Resources;

/** All that a node is given. It closes none of it. */
public record Environment(
        Driver driver,
        Transports transports,
        DirectoryFeed directory,
        NetworkSettings network,
        Resources resources,
        Counters counters) {
    /** A new lane, with its own generator. */
    public Scope newScope(String purpose) {
        return new Scope(driver, driver.newLane(purpose), driver.newRandom(), counters, directory.board());
    }

    public Duration roundTripAllowance() {
        return network.roundTripAllowance();
    }
}
