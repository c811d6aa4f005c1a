/** Runs the points of an experiment, in virtual time or on real sockets. */
@NullMarked
package org.mixloom.loadgen.internal.run;

import org.jspecify.annotations.NullMarked;
