package org.mixloom.api.congestion;

import org.mixloom.api.Plugin;

/** A rule for how much a session may have in flight, and how fast it may send. */
public interface CongestionPlugin<S extends Record> extends Plugin<S> {
    /** Creates the control of one direction of one session, when that first has something to send reliably. */
    CongestionControl create(S settings, FlowContext context);
}
