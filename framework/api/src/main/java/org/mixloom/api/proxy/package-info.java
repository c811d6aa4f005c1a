/** Layer 5: proxies that connect ordinary programs to the anonymous sockets. */
@NullMarked
package org.mixloom.api.proxy;

import org.jspecify.annotations.NullMarked;
