package org.mixloom.proxy.internal.distant;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;

/** Finds a name's addresses without blocking. */
@FunctionalInterface
public interface Resolver {
    /** Completes on the loop, with an {@link UnknownHostException} if there are none. */
    Future<List<InetAddress>> resolve(EventLoop loop, String name);
}
