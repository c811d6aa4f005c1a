/** Layer 2: schemes that make a mix's output bitwise unlinkable to its input. */
@NullMarked
package org.mixloom.api.recoding;

import org.jspecify.annotations.NullMarked;
