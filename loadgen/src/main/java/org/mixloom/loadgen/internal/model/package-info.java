/** The built-in traffic models. */
@NullMarked
package org.mixloom.loadgen.internal.model;

import org.jspecify.annotations.NullMarked;
