package org.mixloom.api;

/** Thrown by a settings record's constructor. The framework adds the file and line of the key. */
public final class InvalidSettingException extends IllegalArgumentException {
    private final String key;

    /**
     * Creates the refusal.
     *
     * @param key the key at fault, as written within the record's own block
     * @param problem what is wrong, worded to follow the key: "must be 128 or 256"
     */
    public InvalidSettingException(String key, String problem) {
        super(problem);
        this.key = key;
    }

    /** The key at fault. */
    public String key() {
        return key;
    }
}
