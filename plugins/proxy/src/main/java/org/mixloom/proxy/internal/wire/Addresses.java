package org.mixloom.proxy.internal.wire;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spellings of IP addresses. Nothing here asks a resolver. */
public final class Addresses {
    private static final Pattern NUMERIC =
            Pattern.compile("(?i)(?:(?:0x\\p{XDigit}+|\\d+)\\.){0,3}(?:0x\\p{XDigit}+|\\d+)\\.?");

    private Addresses() {}

    /** The address with these 4 or 16 bytes. An IPv4-mapped address becomes IPv4. */
    public static InetAddress of(byte[] bytes) {
        try {
            return InetAddress.getByAddress(bytes);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("an IP address has 4 or 16 bytes", e);
        }
    }

    /**
     * The address that the text spells, or null for a name. IPv4 is read as C's {@code inet_aton} does, so that
     * {@code 0x7f.1} is not taken for a name and later for an address.
     *
     * @throws IllegalArgumentException if it is made of numbers and is no address
     */
    public static @Nullable InetAddress literal(String text) {
        if (text.indexOf(':') >= 0) {
            byte[] bytes = NetUtil.createByteArrayFromIpAddressString(text);
            return bytes == null ? null : of(bytes);
        }
        if (!NUMERIC.matcher(text).matches()) {
            return null;
        }
        String[] parts = text.split("\\.");
        long value = 0;
        for (int i = 0; i < parts.length; i++) {
            int bits = i < parts.length - 1 ? 8 : 32 - 8 * i;
            long part = Long.decode(parts[i]);
            if (part >> bits != 0) {
                throw new IllegalArgumentException("a part of the IPv4 address is too large");
            }
            value = value << bits | part;
        }
        return of(ByteBuffer.allocate(4).putInt((int) value).array());
    }

    /** The IPv4 address to which a NAT64 or 6to4 address leads; any other address itself. */
    public static InetAddress unwrap(InetAddress address) {
        int at = Network.NAT64.contains(address) ? 12 : Network.SIX_TO_FOUR.contains(address) ? 2 : -1;
        return at < 0 ? address : of(Arrays.copyOfRange(address.getAddress(), at, at + 4));
    }
}
