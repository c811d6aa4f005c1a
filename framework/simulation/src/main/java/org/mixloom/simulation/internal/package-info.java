/** The second driver: whole networks on one thread in virtual time, from the same classes that deployed nodes run. */
@NullMarked
package org.mixloom.simulation.internal;

import org.jspecify.annotations.NullMarked;
