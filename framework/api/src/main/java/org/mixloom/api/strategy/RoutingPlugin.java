package org.mixloom.api.strategy;

import org.mixloom.api.Context;
import org.mixloom.api.Plugin;

/** A rule for choosing routes where the topology leaves a choice. */
public interface RoutingPlugin<S extends Record> extends Plugin<S> {
    /** Creates the chooser for one node. */
    RouteChooser create(S settings, Context context);
}
