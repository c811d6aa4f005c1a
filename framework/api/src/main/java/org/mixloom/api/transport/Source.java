package org.mixloom.api.transport;

import java.net.InetAddress;
import java.util.Arrays;
import org.mixloom.api.Bytes;

/** Where a peer comes from, as limits count it: an IPv4 address, or an IPv6 /64, which one host commonly has whole. */
public record Source(Bytes prefix) {
    /** The source that holds this address. */
    public static Source of(InetAddress address) {
        byte[] bytes = address.getAddress();
        return new Source(Bytes.of(Arrays.copyOf(bytes, Math.min(bytes.length, 8))));
    }

    /** Shows nothing of the address, which must stay out of logs. */
    @Override
    public String toString() {
        return "Source";
    }
}
