package org.mixloom.proxy.internal.net;

import io.netty.bootstrap.AbstractBootstrap;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.mixloom.api.HostPort;

/**
 * A proxy's few threads, and the sockets that they serve. Closing it resets every relayed connection.
 *
 * <p>It uses NIO on Linux too. Once a peer has closed, Netty's epoll transport reads all that the kernel holds, whether
 * or not it was told to stop, and a thousand such connections would overrun their windows and the heap.
 */
public final class Loops implements AutoCloseable {
    private static final int BACKLOG = 8192;

    private final EventLoopGroup group;
    private final ChannelGroup listeners = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE);

    /** Threads start when they are first used. */
    public Loops(String name) {
        int threads = Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));
        group = new MultiThreadIoEventLoopGroup(
                threads, new DefaultThreadFactory("mixloom-" + name, true), NioIoHandler.newFactory());
    }

    /** The loop whose turn it is. */
    public EventLoop next() {
        return group.next();
    }

    /** Listens for connections that a {@link Relay} can serve, and returns the address with its real port. */
    public HostPort listen(HostPort address, Consumer<SocketChannel> accepted) throws IOException {
        var server = new ServerBootstrap()
                .group(group)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                .handler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel listener) {
                        listeners.add(listener);
                    }
                })
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        prepare(channel);
                        accepted.accept(channel);
                    }
                });
        return bind(server, address);
    }

    /** Binds a server, or says in plain words why it cannot be done. */
    public static HostPort bind(AbstractBootstrap<?, ?> server, HostPort address) throws IOException {
        ChannelFuture bound = server.bind(InetAddress.getByName(address.host()), address.port())
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException(
                    "cannot listen on " + address + ": " + bound.cause().getMessage(), bound.cause());
        }
        return address.withPort(((InetSocketAddress) bound.channel().localAddress()).getPort());
    }

    /** Connects without reading. Cancelling the result gives up. */
    public static Future<SocketChannel> dial(EventLoop loop, InetSocketAddress address) {
        Promise<SocketChannel> result = loop.newPromise();
        ChannelFuture connecting = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .disableResolver()
                .option(ChannelOption.AUTO_READ, false)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                .handler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        prepare(channel);
                        // If the stream breaks before a relay has the connection, the target must not see a clean end.
                        channel.config().setSoLinger(0);
                    }
                })
                .connect(address);
        connecting.addListener(done -> {
            if (!done.isSuccess()) {
                result.tryFailure(done.cause());
            } else if (!result.trySuccess((SocketChannel) connecting.channel())) {
                connecting.channel().close();
            }
        });
        result.addListener(done -> {
            if (done.isCancelled() && connecting.channel().isRegistered()) {
                connecting.channel().close();
            }
        });
        return result;
    }

    /** Runs a task after a delay, unless the result is cancelled. */
    public static Future<?> after(Duration delay, EventLoop loop, Runnable task) {
        return loop.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Runs a task on the loop, unless the proxy has stopped. */
    public static void run(EventLoop loop, Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException e) {
            // Stopping has reset all that the task could have served.
        }
    }

    private static void prepare(SocketChannel channel) {
        channel.config().setKeepAlive(true).setAllowHalfClosure(true).setRecvByteBufAllocator(new ReadSize());
    }

    @Override
    public void close() {
        // Netty logs the address of whoever is accepted by a loop that is stopping.
        listeners.close().awaitUninterruptibly(1, TimeUnit.SECONDS);
        group.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly(3, TimeUnit.SECONDS);
    }
}
