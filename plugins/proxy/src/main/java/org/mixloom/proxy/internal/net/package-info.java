/** What both halves of every proxy share: event loops, and the relay between a TCP connection and a stream. */
@NullMarked
package org.mixloom.proxy.internal.net;

import org.jspecify.annotations.NullMarked;
