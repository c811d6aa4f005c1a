/** What runs a node: threads and the system clock, or one thread in virtual time. Everything else is written once for both. */
@NullMarked
package org.mixloom.core.internal.driver;

import org.jspecify.annotations.NullMarked;
