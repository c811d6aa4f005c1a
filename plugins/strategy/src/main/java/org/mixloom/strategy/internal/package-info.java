/** What the built-in plug-ins of Layer 3 share, and the two that need nothing else. */
@NullMarked
package org.mixloom.strategy.internal;

import org.jspecify.annotations.NullMarked;
