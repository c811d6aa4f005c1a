/** Strategies that release all they hold at once. */
@NullMarked
package org.mixloom.strategy.internal.batch;

import org.jspecify.annotations.NullMarked;
