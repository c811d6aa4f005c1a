/** The halves of the proxies that run in a mix. */
@NullMarked
package org.mixloom.proxy.internal.distant;

import org.jspecify.annotations.NullMarked;
