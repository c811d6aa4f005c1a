package org.mixloom.api;

/**
 * One mix on a route, as the sender sees it.
 *
 * @param key the mix's public recoding key for the current epoch
 */
public record Hop(GlobalId mix, Bytes key, HopHeader header) {}
