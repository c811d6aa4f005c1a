/** Rules for when a client, or the last mix, sends. */
@NullMarked
package org.mixloom.strategy.internal.sender;

import org.jspecify.annotations.NullMarked;
