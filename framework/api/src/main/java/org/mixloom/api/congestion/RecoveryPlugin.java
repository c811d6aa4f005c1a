package org.mixloom.api.congestion;

import org.mixloom.api.Plugin;

/** A rule for when a packet is taken for lost. */
public interface RecoveryPlugin<S extends Record> extends Plugin<S> {
    /** Creates the recovery of one direction of one session, when that first has something to send reliably. */
    LossRecovery create(S settings, RecoveryContext context);
}
