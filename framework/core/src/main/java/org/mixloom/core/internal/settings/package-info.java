/** Settings: the records for network and node files, and how files are bound to them. */
@NullMarked
package org.mixloom.core.internal.settings;

import org.jspecify.annotations.NullMarked;
