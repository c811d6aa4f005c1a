/** The built-in transports, and the framing, TLS and link keeping that they share. */
@NullMarked
package org.mixloom.transport.internal;

import org.jspecify.annotations.NullMarked;
