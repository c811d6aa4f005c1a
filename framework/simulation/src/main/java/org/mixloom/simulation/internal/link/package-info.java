/** Models of imperfect links. They wrap a transport, so the same ones serve in virtual time and around real sockets. */
@NullMarked
package org.mixloom.simulation.internal.link;

import org.jspecify.annotations.NullMarked;
