package org.mixloom.strategy.internal.sender;

import org.mixloom.api.strategy.Sender;
import org.mixloom.api.strategy.SenderContext;

/** What the senders that pad share. */
final class Padding {
    /** A sender that only its timers drive, so that its times say nothing about its data. */
    static final Sender IGNORES_BACKLOG = () -> {};

    private Padding() {}

    /** Sends exactly one message. */
    static void sendOrPad(SenderContext context) {
        if (!context.send()) {
            context.dummy();
        }
    }
}
