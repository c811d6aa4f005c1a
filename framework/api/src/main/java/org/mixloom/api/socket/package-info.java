/** Layer 4: anonymous sockets, which hide the mixing layers from applications and proxies. */
@NullMarked
package org.mixloom.api.socket;

import org.jspecify.annotations.NullMarked;
