/** What an observer of all links can learn in an experiment. */
@NullMarked
package org.mixloom.loadgen.internal.anonymity;

import org.jspecify.annotations.NullMarked;
