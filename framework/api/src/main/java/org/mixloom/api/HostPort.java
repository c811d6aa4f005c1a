package org.mixloom.api;

import java.util.regex.Pattern;

/** A host name or IP literal, not yet resolved, and a port. Written {@code host:port} or {@code [::1]:port}. */
public record HostPort(String host, int port) {
    /** Throws an {@link IllegalArgumentException} for a malformed host or a port outside 0 to 65535. */
    public HostPort {
        if (!host.matches("[\\w.:%-]{1,253}")) {
            throw new IllegalArgumentException("the host is neither a name nor an IP address");
        }
        if (port < 0 || port > 65535) {
            throw new IllegalArgumentException("the port must be between 0 and 65535");
        }
    }

    /** Reads the written form, or throws an {@link IllegalArgumentException} that says what is wrong. */
    public static HostPort parse(String text) {
        var parts = Pattern.compile("(?:\\[(.+)]|([^:]+)):(\\d{1,9})").matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("an address is written host:port, or [host]:port for IPv6");
        }
        String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
        return new HostPort(host, Integer.parseInt(parts.group(3)));
    }

    /** The same host with another port. */
    public HostPort withPort(int other) {
        return new HostPort(host, other);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
