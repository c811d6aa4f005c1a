/** The two kinds of node, assembled from their layers. A driver and the transports decide whether they are real. */
@NullMarked
package org.mixloom.core.internal.node;

import org.jspecify.annotations.NullMarked;
