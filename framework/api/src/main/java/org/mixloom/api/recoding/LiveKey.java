package org.mixloom.api.recoding;

import org.mixloom.api.Bytes;

/** A key that this mix accepts now, and the table of what it has accepted. Any thread may use it. */
public record LiveKey<K>(Bytes publicKey, K privateKey, ReplayTable replays) {}
