package org.mixloom.infoservice.internal;

import java.io.IOException;

/** A document or request that is not accepted, with the HTTP status that says so. */
final class Refusal extends IOException {
    static final int STALE = 409;

    private final int status;

    Refusal(int status, String reason) {
        super(reason);
        this.status = status;
    }

    static Refusal malformed(String reason) {
        return new Refusal(400, reason);
    }

    static Refusal forbidden(String reason) {
        return new Refusal(403, reason);
    }

    static Refusal stale(String reason) {
        return new Refusal(STALE, reason);
    }

    int status() {
        return status;
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}
