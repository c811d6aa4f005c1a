package org.mixloom.core.internal.driver;

import java.util.Arrays;
import java.util.stream.Collectors;

/** Words an exception for the log. */
public final class Faults {
    private Faults() {}

    /** Its type and where it arose, but not its message, which may quote a user's data. */
    public static String describe(Throwable fault) {
        return fault.getClass().getName()
                + Arrays.stream(fault.getStackTrace())
                        .limit(5)
                        .map(frame -> " at " + frame)
                        .collect(Collectors.joining());
    }
}
