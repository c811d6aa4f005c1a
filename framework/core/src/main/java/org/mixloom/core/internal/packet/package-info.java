/** What clients and mixes share where messages are packets: routes, loops, and the envelope around a session's cells. */
@NullMarked
package org.mixloom.core.internal.packet;

import org.jspecify.annotations.NullMarked;
