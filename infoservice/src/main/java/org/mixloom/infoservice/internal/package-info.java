/** The information service, which publishes the directory and the board, and the feed through which nodes use it. */
@NullMarked
package org.mixloom.infoservice.internal;

import org.jspecify.annotations.NullMarked;
