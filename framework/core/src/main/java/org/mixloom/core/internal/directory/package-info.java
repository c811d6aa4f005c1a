/** What a node knows of the network, whether it comes from an information service or from a simulation. */
@NullMarked
package org.mixloom.core.internal.directory;

import org.jspecify.annotations.NullMarked;
