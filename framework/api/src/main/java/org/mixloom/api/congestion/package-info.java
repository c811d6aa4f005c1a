/** Layer 4 over layers that lose or reorder: how fast to send, and when to send again. */
@NullMarked
package org.mixloom.api.congestion;

import org.jspecify.annotations.NullMarked;
