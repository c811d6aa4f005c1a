/** The report of an experiment, drawn from the files of its folder alone. */
@NullMarked
package org.mixloom.loadgen.internal.report;

import org.jspecify.annotations.NullMarked;
