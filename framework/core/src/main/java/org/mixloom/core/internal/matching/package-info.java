/** Decides whether a network's plug-ins fit together, and explains why not. */
@NullMarked
package org.mixloom.core.internal.matching;

import org.jspecify.annotations.NullMarked;
