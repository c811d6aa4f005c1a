/** JMH benchmarks, and the Java side of comparisons with peers. */
@NullMarked
package org.mixloom.benchmarks.internal;

import org.jspecify.annotations.NullMarked;
