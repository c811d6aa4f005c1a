/** The contract of Layer 1, and the parts from which further tests of a transport are built. */
@NullMarked
package org.mixloom.testkit.transport;

import org.jspecify.annotations.NullMarked;
