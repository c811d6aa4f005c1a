/** The halves of the proxies that run in a client. */
@NullMarked
package org.mixloom.proxy.internal.local;

import org.jspecify.annotations.NullMarked;
