/** The contract of traffic models. */
@NullMarked
package org.mixloom.testkit.load;

import org.jspecify.annotations.NullMarked;
