/** The path of a message through a mix: links, queues, Layer 2 workers, the strategy, and out again or up to Layer 4. */
@NullMarked
package org.mixloom.core.internal.mix;

import org.jspecify.annotations.NullMarked;
