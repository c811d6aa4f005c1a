/** Layer 3: when mixes release messages, when endpoints send them, and which route they take. */
@NullMarked
package org.mixloom.api.strategy;

import org.jspecify.annotations.NullMarked;
