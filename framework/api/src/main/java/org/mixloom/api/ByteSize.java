package org.mixloom.api;

/** An amount of memory in settings, written like {@code 64MiB}. */
public record ByteSize(long bytes) {}
