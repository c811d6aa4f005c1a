/** Finds the installed plug-ins. */
@NullMarked
package org.mixloom.core.internal.plugins;

import org.jspecify.annotations.NullMarked;
