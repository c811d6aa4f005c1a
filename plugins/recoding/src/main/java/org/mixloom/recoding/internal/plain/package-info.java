/** The null cipher, which measures everything but the cryptography. */
@NullMarked
package org.mixloom.recoding.internal.plain;

import org.jspecify.annotations.NullMarked;
