/** What the fuzz targets of all modules share. It is not public API. */
@NullMarked
package org.mixloom.testkit.internal;

import org.jspecify.annotations.NullMarked;
