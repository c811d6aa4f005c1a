/** The experiment file: its settings, and the points of its sweep. */
@NullMarked
package org.mixloom.loadgen.internal.experiment;

import org.jspecify.annotations.NullMarked;
