/** Checks and fields that several schemes have in common. */
@NullMarked
package org.mixloom.recoding.internal.wire;

import org.jspecify.annotations.NullMarked;
