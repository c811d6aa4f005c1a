/** Stand-ins for Layer 4 and the node, for testing proxies without a mix network. */
@NullMarked
package org.mixloom.testkit.proxy;

import org.jspecify.annotations.NullMarked;
