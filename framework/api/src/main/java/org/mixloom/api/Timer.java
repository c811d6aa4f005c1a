package org.mixloom.api;

/** A scheduled task. */
public interface Timer {
    /** Makes sure that the task does not run. Harmless if it has. Call it from the thread that would run the task. */
    void cancel();
}
