/** Published formulas, whose values a run puts beside its measurements. */
@NullMarked
package org.mixloom.loadgen.internal.formula;

import org.jspecify.annotations.NullMarked;
