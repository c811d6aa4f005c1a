/** The files that a run leaves in its folder. */
@NullMarked
package org.mixloom.loadgen.internal.results;

import org.jspecify.annotations.NullMarked;
