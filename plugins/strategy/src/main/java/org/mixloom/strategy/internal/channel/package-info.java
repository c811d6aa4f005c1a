/** Strategies that send on all channels together. */
@NullMarked
package org.mixloom.strategy.internal.channel;

import org.jspecify.annotations.NullMarked;
