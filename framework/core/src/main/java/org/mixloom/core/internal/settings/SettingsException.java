package org.mixloom.core.internal.settings;

import java.util.List;

/** Settings that cannot be used. Each fault is one line, fit to show to the user. */
public final class SettingsException extends RuntimeException {
    private final List<String> faults;

    public SettingsException(String fault) {
        this(List.of(fault));
    }

    public SettingsException(List<String> faults) {
        // Faults quote files and directories, whose control characters must not reach a terminal or a log.
        this.faults = faults.stream()
                .map(fault -> fault.replaceAll("\\p{Cc}+", " "))
                .distinct()
                .toList();
    }

    public List<String> faults() {
        return faults;
    }

    @Override
    public String getMessage() {
        return String.join("\n", faults);
    }
}
