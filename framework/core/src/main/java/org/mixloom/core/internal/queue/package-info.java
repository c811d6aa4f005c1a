/** The bounded queues between layers, and the budget for what a node holds on its users' behalf. */
@NullMarked
package org.mixloom.core.internal.queue;

import org.jspecify.annotations.NullMarked;
