/** The {@code mixloom} command. */
@NullMarked
package org.mixloom.cli.internal;

import org.jspecify.annotations.NullMarked;
