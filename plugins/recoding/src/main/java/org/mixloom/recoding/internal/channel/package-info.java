/** The channel that the three channel schemes share. */
@NullMarked
package org.mixloom.recoding.internal.channel;

import org.jspecify.annotations.NullMarked;
