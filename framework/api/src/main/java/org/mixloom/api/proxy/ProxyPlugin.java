package org.mixloom.api.proxy;

import java.io.IOException;
import org.mixloom.api.Plugin;
import org.mixloom.api.socket.ServicePorts;
import org.mixloom.api.socket.Sockets;

/**
 * One half of a proxy. Its settings are the block of a node file that bears its name, as {@code socks.port} belongs to
 * {@code socks}. Unlike the layers below, a proxy may own threads and sockets, and does not run in virtual time.
 */
public sealed interface ProxyPlugin<S extends Record> extends Plugin<S> {
    /** Whether a node with these settings runs the proxy. Every installed proxy is asked. */
    boolean enabled(S settings);

    /** The half that runs in a client and talks to the user's programs. */
    non-sealed interface Local<S extends Record> extends ProxyPlugin<S> {
        /** Starts it. The exception's message is shown to the user. */
        Proxy start(S settings, Sockets sockets, ProxyContext context) throws IOException;
    }

    /** The half that runs in a mix and talks to the world. */
    non-sealed interface Distant<S extends Record> extends ProxyPlugin<S> {
        /** Starts it. The exception's message is shown to the operator. */
        Proxy start(S settings, ServicePorts ports, ProxyContext context) throws IOException;
    }
}
