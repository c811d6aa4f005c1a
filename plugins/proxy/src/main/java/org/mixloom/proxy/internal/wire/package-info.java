/** What a local proxy and an exit say to each other, and the exit policy that both apply. */
@NullMarked
package org.mixloom.proxy.internal.wire;

import org.jspecify.annotations.NullMarked;
