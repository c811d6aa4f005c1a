/** Strategies that delay each message on its own. */
@NullMarked
package org.mixloom.strategy.internal.delay;

import org.jspecify.annotations.NullMarked;
