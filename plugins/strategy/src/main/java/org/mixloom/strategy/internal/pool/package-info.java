/** Strategies that release a random choice of what they hold and keep the rest. */
@NullMarked
package org.mixloom.strategy.internal.pool;

import org.jspecify.annotations.NullMarked;
