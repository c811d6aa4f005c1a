package org.mixloom.api.strategy;

import org.mixloom.api.Plugin;

/** A rule for when an endpoint sends: a client's {@code sender}, or the last mix's {@code reply-sender}. */
public interface SenderPlugin<S extends Record> extends Plugin<S> {
    /** Creates a sender: one for each end of a channel or, with packets, one for a client and one for each session it has. */
    Sender create(S settings, SenderContext context);
}
