/** Loss recovery: by time, or by duplicate acknowledgements. */
@NullMarked
package org.mixloom.congestion.internal.recovery;

import org.jspecify.annotations.NullMarked;
