/**
 * What all layers share: plug-ins and their settings, messages, users and the context a plug-in runs in.
 *
 * <p>Start at {@link org.mixloom.api.Plugin}; {@link org.mixloom.api.Kind} lists what can be plugged in. Unless a type
 * says otherwise, these rules hold in every package of the API:
 *
 * <p><b>Threads.</b> Records, enums and factories may be used from any thread. What a factory creates with a {@link
 * org.mixloom.api.Context} is called by one thread at a time, though not always the same one, and must not block.
 * Transports, proxies and sockets say for themselves which threads use them.
 *
 * <p><b>Buffers.</b> An array has one owner. Passing or returning it gives it away: the receiver may keep or change
 * it, and the giver must not touch it again. {@link org.mixloom.api.Bytes} is immutable and can be shared.
 *
 * <p><b>Null.</b> Nothing is null unless it is marked {@code Nullable}.
 */
@NullMarked
package org.mixloom.api;

import org.jspecify.annotations.NullMarked;
