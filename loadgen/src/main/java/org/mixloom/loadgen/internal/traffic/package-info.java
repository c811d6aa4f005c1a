/** The two ends of generated traffic: a source beside each client, and the sink at the last mix. */
@NullMarked
package org.mixloom.loadgen.internal.traffic;

import org.jspecify.annotations.NullMarked;
