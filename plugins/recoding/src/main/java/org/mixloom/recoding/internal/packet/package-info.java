/** Packets for cascades, with a public-key layer for each mix. */
@NullMarked
package org.mixloom.recoding.internal.packet;

import org.jspecify.annotations.NullMarked;
