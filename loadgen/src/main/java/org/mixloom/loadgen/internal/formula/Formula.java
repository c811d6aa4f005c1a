package org.mixloom.loadgen.internal.formula;

/** The formulas that an experiment can ask for. */
public enum Formula {
    REORDERED_TCP,
    RESPONSE_TIME
}
