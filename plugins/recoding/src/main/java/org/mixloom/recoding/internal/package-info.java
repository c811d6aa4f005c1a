/** The factories and settings of the built-in recoding schemes. */
@NullMarked
package org.mixloom.recoding.internal;

import org.jspecify.annotations.NullMarked;
