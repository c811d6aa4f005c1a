package org.mixloom.loadgen.internal.anonymity;

/**
 * What is known of one message on its way.
 *
 * @param sender a client's number, or a negative number for a mix
 * @param enteredAt when it first crossed a link
 * @param source the last event to which the observer can follow it back with certainty
 */
record Trail(int sender, long enteredAt, History.Event source) {
    Trail after(History.Event release) {
        return new Trail(sender, enteredAt, release);
    }
}
