/** Thin wrappers around the libraries' primitives, shared by the schemes. */
@NullMarked
package org.mixloom.recoding.internal.crypto;

import org.jspecify.annotations.NullMarked;
