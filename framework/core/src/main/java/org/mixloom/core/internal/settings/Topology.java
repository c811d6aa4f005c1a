package org.mixloom.core.internal.settings;

/** How routes run through the mixes. */
public enum Topology {
    /** Fixed chains of mixes; a client uses one of them. */
    CASCADE,
    /** Any mix may follow any other. */
    FREE_ROUTE,
    /** Mixes stand in layers, and a route takes one from each. */
    STRATIFIED
}
