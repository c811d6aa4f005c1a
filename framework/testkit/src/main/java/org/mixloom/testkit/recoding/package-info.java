/** Runs recoding schemes in memory, and checks what every scheme that claims protection must do. */
@NullMarked
package org.mixloom.testkit.recoding;

import org.jspecify.annotations.NullMarked;
