/** Traffic models, which decide what the clients of an experiment send, and when. */
@NullMarked
package org.mixloom.api.load;

import org.jspecify.annotations.NullMarked;
