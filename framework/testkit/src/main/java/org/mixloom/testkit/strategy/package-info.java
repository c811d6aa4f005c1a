/** Virtual-time harnesses and contracts for the authors of output strategies and senders. */
@NullMarked
package org.mixloom.testkit.strategy;

import org.jspecify.annotations.NullMarked;
