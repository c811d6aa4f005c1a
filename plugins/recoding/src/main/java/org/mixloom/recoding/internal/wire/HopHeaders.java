package org.mixloom.recoding.internal.wire;

import java.nio.ByteBuffer;
import org.mixloom.api.HopHeader;

/** A {@link HopHeader} as three big-endian numbers. */
public final class HopHeaders {
    /** Its length. */
    public static final int BYTES = 3 * Long.BYTES;

    private HopHeaders() {}

    /** Writes one at the buffer's position. */
    public static ByteBuffer write(HopHeader header, ByteBuffer out) {
        return out.putLong(header.delayNanos()).putLong(header.first()).putLong(header.second());
    }

    /** Reads one at the buffer's position. */
    public static HopHeader read(ByteBuffer in) {
        return new HopHeader(in.getLong(), in.getLong(), in.getLong());
    }
}
