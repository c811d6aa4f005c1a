/** Sphinx in the wire format of the crate sphinx-packet 0.8.0, versions 259 and 260. */
@NullMarked
package org.mixloom.recoding.internal.sphinx;

import org.jspecify.annotations.NullMarked;
