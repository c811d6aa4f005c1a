/** What is counted and timed while a point runs. */
@NullMarked
package org.mixloom.loadgen.internal.measure;

import org.jspecify.annotations.NullMarked;
