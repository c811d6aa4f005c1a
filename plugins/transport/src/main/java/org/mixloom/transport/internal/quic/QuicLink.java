package org.mixloom.transport.internal.quic;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.quic.QuicChannel;
import io.netty.handler.codec.quic.QuicConnectionCloseEvent;
import io.netty.handler.codec.quic.QuicConnectionStats;
import io.netty.handler.codec.quic.QuicStreamChannel;
import io.netty.handler.codec.quic.QuicStreamType;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.support.WeightedBudget;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Transport;
import org.mixloom.transport.internal.link.EventLoops;
import org.mixloom.transport.internal.link.FrameReader;
import org.mixloom.transport.internal.link.FrameWriter;
import org.mixloom.transport.internal.link.LinkConfig;
import org.mixloom.transport.internal.link.LinkException;
import org.mixloom.transport.internal.link.LinkTable;
import org.mixloom.transport.internal.link.LoopLink;
import org.mixloom.transport.internal.tls.PeerTrust;

/** A link over one QUIC connection. Each end has a one-way stream for its hello and heartbeats. */
final class QuicLink extends LoopLink {
    private static final long COUNT_EVERY_NANOS = Duration.ofSeconds(1).toNanos();

    private final Transport.@Nullable Acceptor acceptor;
    private final QuicLimits limits;
    private final QuicInbox inbox;
    private final FrameWriter writer = new FrameWriter();
    private @Nullable QuicChannel connection;
    private @Nullable QuicOutbox outbox;
    private @Nullable Channel ownSocket;
    private @Nullable Future<QuicStreamChannel> control;
    private boolean controlBusy;
    private long counted = System.nanoTime();

    /** A dialled link has a handler, and an accepted one an acceptor. */
    QuicLink(
            EventLoop loop,
            LinkConfig config,
            LinkTable table,
            @Nullable LinkHandler handler,
            Transport.@Nullable Acceptor acceptor,
            QuicLimits limits,
            WeightedBudget<LoopLink> budget) {
        super(loop, config, table, handler);
        this.acceptor = acceptor;
        this.limits = limits;
        inbox = new QuicInbox(this, limits, budget);
    }

    /** Dials from a socket of its own, so that two links have no port in common. */
    void connect(Bootstrap bootstrap, ChannelHandler codec, InetSocketAddress address) {
        ChannelFuture connected = bootstrap
                .handler(EventLoops.initializer(
                        socket -> socket.pipeline().addLast(codec, EventLoops.onFailure(this::fail))))
                .connect(address);
        ownSocket = connected.channel();
        watch(connected);
        connected.addListener(done -> attempt(() -> watch(QuicChannel.newBootstrap(connected.channel())
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                .handler(EventLoops.initializer(this::attach))
                .remoteAddress(address)
                .connect())));
    }

    void attach(Channel channel) {
        var quic = (QuicChannel) channel;
        connection = quic;
        var stalls = new StallWatch(
                tick -> loop.schedule(() -> attempt(tick::run), StallWatch.TICK_MILLIS, TimeUnit.MILLISECONDS),
                this::sendHeartbeat);
        outbox = new QuicOutbox(this, quic, limits, stalls);
        quic.pipeline().addLast(new Inbound());
    }

    @Override
    protected boolean writable() {
        return Objects.requireNonNull(outbox).writable();
    }

    @Override
    protected int room() {
        return Objects.requireNonNull(outbox).batchBytes();
    }

    @Override
    protected void send(List<Frame> frames) {
        Objects.requireNonNull(outbox).send(frames);
        checkWear();
    }

    /** The library never renews a key. Both directions count, since an end that only receives still acknowledges. */
    private void checkWear() {
        long now = System.nanoTime();
        if (now - counted < COUNT_EVERY_NANOS) {
            return;
        }
        counted = now;
        Future<QuicConnectionStats> stats = Objects.requireNonNull(connection).collectStats();
        stats.addListener(done -> {
            if (done.isSuccess()
                    && Math.max(stats.getNow().sent(), stats.getNow().recv()) > limits.packets()) {
                fail(LinkException.wornOut());
            }
        });
    }

    @Override
    protected void sendHeartbeat() {
        if (!controlBusy) {
            sendControl(writer::heartbeat);
        }
        checkWear();
    }

    private void sendControl(UnaryOperator<ByteBuf> frame) {
        QuicChannel quic = Objects.requireNonNull(connection);
        if (control == null) {
            control = quic.createStream(QuicStreamType.UNIDIRECTIONAL, EventLoops.onFailure(this::fail));
        }
        controlBusy = true;
        QuicStream.write(this, control, frame.apply(quic.alloc().directBuffer()), () -> controlBusy = false);
    }

    @Override
    protected void pauseChanged() throws IOException {
        inbox.flush();
    }

    @Override
    protected void disconnect() {
        inbox.discard();
        if (connection != null) {
            connection.close();
        }
        if (ownSocket != null) {
            ownSocket.close();
        }
    }

    private final class Control extends QuicStream {
        private final FrameReader reader = new FrameReader(config.context().maxFrameBytes(), acceptor == null);

        Control() {
            super(QuicLink.this);
        }

        @Override
        void read(ByteBuf in) throws IOException {
            var frames = new ArrayList<Frame>();
            reader.read(in, frames);
            if (!frames.isEmpty()) {
                throw LinkException.badFrame("a frame among its heartbeats");
            }
            if (acceptor == null && !reader.awaitsHello()) {
                open();
                inbox.flush();
            }
        }
    }

    private final class Inbound extends ChannelInboundHandlerAdapter {
        @Override
        public void channelActive(ChannelHandlerContext context) {
            if (acceptor != null) {
                attempt(() -> {
                    SSLEngine engine = ((QuicChannel) context.channel()).sslEngine();
                    admit(
                            acceptor,
                            PeerTrust.provenKey(Objects.requireNonNull(engine).getSession()));
                    sendControl(writer::hello);
                });
            }
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            var stream = (QuicStreamChannel) message;
            stream.pipeline()
                    .addLast(stream.type() == QuicStreamType.UNIDIRECTIONAL ? new Control() : inbox.reader(stream));
            context.fireChannelRead(stream);
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof SslHandshakeCompletionEvent handshake && !handshake.isSuccess()) {
                fail(handshake.cause());
            } else if (event instanceof QuicConnectionCloseEvent) {
                // Netty would keep the connection while it drains.
                later(() -> channelInactive(context));
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            attempt(inbox::flush);
            peerClosed();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            fail(failure);
        }
    }
}
