package org.mixloom.proxy.internal.wire;

import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;

/** A request that ends with a status other than success. It holds nothing about the destination. */
public final class Refusal extends RuntimeException {
    private final Status status;

    /** Refusals are routine, so it has no stack trace. */
    public Refusal(Status status) {
        super(status.description(), null, false, false);
        this.status = status;
    }

    /** What to tell the client about a failure. */
    public static Status statusOf(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Refusal refusal) {
                return refusal.status;
            } else if (cause instanceof UnknownHostException || cause instanceof NoRouteToHostException) {
                return Status.HOST_UNREACHABLE;
            } else if (cause instanceof ConnectException) {
                return Status.REFUSED;
            }
        }
        return Status.FAILED;
    }
}
