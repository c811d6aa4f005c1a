package org.mixloom.api;

/** The settings of a plug-in that has none. */
public record NoSettings() {}
