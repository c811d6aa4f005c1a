package org.mixloom.transport.internal;

/**
 * What one direction of a QUIC link may use.
 *
 * @param window the bytes that may lack a receipt
 */
record QuicLimits(int streams, long window) {}
