package org.mixloom.api.recoding;

/** A message cannot be accepted. It has no stack trace, since a peer can cause any number of these. */
public final class RefusedException extends Exception {
    private final String reason;

    /**
     * Creates the refusal.
     *
     * @param reason the counter that the drop goes under: a constant such as "bad-tag", never anything from the message
     */
    public RefusedException(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    /** The counter that the drop goes under. */
    public String reason() {
        return reason;
    }
}
