/** What all layers share: plug-ins and their settings, messages, users and the context a plug-in runs in. */
@NullMarked
package org.mixloom.api;

import org.jspecify.annotations.NullMarked;
