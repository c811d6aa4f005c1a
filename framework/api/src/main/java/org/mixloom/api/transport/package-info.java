/** Layer 1: links that carry frames between neighbouring nodes. */
@NullMarked
package org.mixloom.api.transport;

import org.jspecify.annotations.NullMarked;
