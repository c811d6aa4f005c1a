/** The framework's half of Layer 1: the chosen transports, and links that come back when they fail. */
@NullMarked
package org.mixloom.core.internal.link;

import org.jspecify.annotations.NullMarked;
