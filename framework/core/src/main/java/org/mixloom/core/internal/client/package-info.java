/** Layers 1 to 3 of a client: its entry, its routes, and the sessions that its sockets run on. */
@NullMarked
package org.mixloom.core.internal.client;

import org.jspecify.annotations.NullMarked;
