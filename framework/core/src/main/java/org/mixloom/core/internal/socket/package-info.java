/** Layer 4: streams and datagrams, multiplexed into the payloads of a session. All of its state is confined to one lane. */
@NullMarked
package org.mixloom.core.internal.socket;

import org.jspecify.annotations.NullMarked;
