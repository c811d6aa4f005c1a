package org.mixloom.api.recoding;

import org.mixloom.api.InvalidSettingException;
import org.mixloom.api.Plugin;

/** A recoding scheme, with both its client side and its mix side. */
public interface RecodingPlugin<S extends Record> extends Plugin<S> {
    /**
     * Creates the scheme. This is cheap, since the matcher also does it to learn the sizes.
     *
     * @param hops how many mixes a route has
     * @throws InvalidSettingException if the scheme cannot serve that many with these settings
     */
    Recoding<?> create(S settings, int hops);
}
