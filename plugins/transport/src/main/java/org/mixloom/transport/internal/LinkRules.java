package org.mixloom.transport.internal;

import org.mixloom.api.transport.TransportContext;

/** What all links of one transport go by. */
record LinkRules(TransportContext context, Heartbeat heartbeat, Handshake handshake, int maxLinks) {}
