package org.mixloom.proxy.internal.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.mixloom.api.socket.AnonStream;

/**
 * Joins a TCP connection and a stream, in a client and in a mix alike. Each direction ends by itself, and whatever
 * breaks one side resets the other, so that a cut transfer never looks complete.
 */
public final class Relay extends ChannelInboundHandlerAdapter {
    private static final Duration HALF_CLOSED_IDLE = Duration.ofHours(1);

    private final SocketChannel channel;
    private final LoopStream link;
    private final AnonStream stream;
    private final ReadSize readSize;
    private final Duration halfClosedIdle;
    private boolean watchingIdle;
    private boolean moved;
    private boolean unflushed;
    private boolean inputEnded;
    private boolean writing;
    private boolean outputEnded;

    private Relay(SocketChannel channel, LoopStream link, Duration halfClosedIdle) {
        this.halfClosedIdle = halfClosedIdle;
        this.channel = channel;
        this.link = link;
        this.stream = link.stream();
        this.readSize = channel.config().getRecvByteBufAllocator();
    }

    /** Starts the direction from the connection, which {@link Loops} made, to the stream. Call it on their loop. */
    public static Relay attach(SocketChannel channel, LoopStream link) {
        return attach(channel, link, HALF_CLOSED_IDLE);
    }

    /** The same. Once one direction has ended, a silence of one to two times {@code halfClosedIdle} resets both sides. */
    public static Relay attach(SocketChannel channel, LoopStream link, Duration halfClosedIdle) {
        var relay = new Relay(channel, link, halfClosedIdle);
        // From here on any close is a reset, even that by the kernel when this process is killed.
        channel.config().setSoLinger(0);
        channel.pipeline().addLast(relay);
        relay.readIfRoom();
        return relay;
    }

    /** Starts the direction from the stream to the connection. */
    public void deliver() {
        link.watch(this::advance);
    }

    /** Leaves the connection to the caller, after a stream that came to nothing. */
    public void detach() {
        link.reset();
        if (channel.isActive()) {
            channel.pipeline().remove(this);
            channel.config().setSoLinger(-1);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        var data = (ByteBuf) message;
        byte[] bytes = ByteBufUtil.getBytes(data);
        data.release();
        if (bytes.length > 0) {
            stream.write(bytes);
            unflushed = true;
            moved = true;
            readIfRoom();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (unflushed && readSize.drained()) {
            unflushed = false;
            stream.flush();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent && !inputEnded) {
            inputEnded = true;
            stream.shutdownOutput();
            watchIdle();
            closeIfDone();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        abort();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        link.reset();
    }

    private void readIfRoom() {
        if (!inputEnded) {
            int room = stream.writable();
            readSize.fit(room);
            channel.config().setAutoRead(room > 0);
        }
    }

    private void advance() {
        if (link.resetCause() != null) {
            abort();
            return;
        }
        if (!watchingIdle && link.ended()) {
            watchIdle();
        }
        if (!channel.config().isAutoRead()) {
            readIfRoom();
        }
        while (!writing && !outputEnded && channel.isActive()) {
            boolean ended = link.ended();
            ByteBuf data = link.take();
            if (data != null) {
                write(data);
            } else if (ended) {
                endOutput();
            } else {
                return;
            }
        }
    }

    private void write(ByteBuf data) {
        int length = data.readableBytes();
        moved = true;
        ChannelFuture written = channel.writeAndFlush(data);
        if (written.isSuccess()) {
            stream.consumed(length);
            return;
        }
        writing = true;
        written.addListener(done -> {
            if (done.isSuccess()) {
                writing = false;
                stream.consumed(length);
                advance();
            } else {
                abort();
            }
        });
    }

    private void endOutput() {
        outputEnded = true;
        if (inputEnded) {
            closeIfDone();
        } else {
            channel.shutdownOutput().addListener(done -> {
                if (!done.isSuccess()) {
                    abort();
                }
            });
        }
    }

    /** A peer that has ended its output and then vanishes sends nothing that would tell. */
    private void watchIdle() {
        if (!watchingIdle) {
            watchingIdle = true;
            long period = halfClosedIdle.toNanos();
            Future<?> check =
                    link.loop().scheduleWithFixedDelay(this::abortIfIdle, period, period, TimeUnit.NANOSECONDS);
            link.whenFinished(() -> check.cancel(false));
        }
    }

    private void abortIfIdle() {
        if (!moved) {
            abort();
        }
        moved = false;
    }

    private void closeIfDone() {
        if (inputEnded && outputEnded && channel.isActive()) {
            // The kernel may still hold the last bytes, which a reset would discard.
            channel.config().setSoLinger(-1);
            link.finish();
            channel.close();
        }
    }

    private void abort() {
        link.reset();
        channel.close();
    }
}
