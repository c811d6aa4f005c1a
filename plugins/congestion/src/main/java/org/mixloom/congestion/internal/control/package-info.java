/** Congestion control: the rate-based default, and the windows of TCP. */
@NullMarked
package org.mixloom.congestion.internal.control;

import org.jspecify.annotations.NullMarked;
