package org.mixloom.proxy.internal.distant;

import io.netty.channel.EventLoop;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.concurrent.Future;
import java.net.InetSocketAddress;

/** Opens TCP connections without blocking. */
@FunctionalInterface
public interface Dialer {
    /** Connects on the loop to exactly this address. Cancelling the result gives up. */
    Future<SocketChannel> dial(EventLoop loop, InetSocketAddress address);
}
