package org.mixloom.transport.internal;

import io.netty.channel.ChannelOption;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.security.KeyPair;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Bytes;
import org.mixloom.api.HostPort;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Transport;

/** TLS connections, served by a few event loops. */
final class TcpTransport implements Transport {
    private final LinkRules rules;
    private final Tls tls;
    private final long bytesPerKey;
    private final Loops loops;
    private final DialContexts<SslContext> contexts;

    TcpTransport(LinkRules rules, int threads, Tls tls, long bytesPerKey) {
        this.rules = rules;
        this.tls = tls;
        this.bytesPerKey = bytesPerKey;
        loops = new Loops("tcp", threads, rules.context());
        contexts = new DialContexts<>(tls::dialing);
    }

    @Override
    public Listener listen(HostPort address, KeyPair linkKey, Acceptor acceptor) throws IOException {
        SslContext context = tls.listening(linkKey);
        var links = new LinkTable(rules);
        return loops.bind(
                loops.tcpServer().childHandler(Loops.initializer(channel -> {
                    var link = new TcpLink(channel.eventLoop(), rules, links, null, acceptor);
                    if (link.accept(channel.remoteAddress())) {
                        link.attach(channel, context, bytesPerKey);
                    } else {
                        channel.close();
                    }
                })),
                address,
                links);
    }

    @Override
    public void dial(HostPort address, Bytes peerKey, @Nullable KeyPair linkKey, LinkHandler handler) {
        var link = new TcpLink(loops.next(), rules, loops.dialled(), handler, null);
        loops.dial(link, address, resolved -> {
            SslContext context = contexts.get(peerKey, linkKey);
            link.watch(loops.tcp(link.loop)
                    .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                    .handler(Loops.initializer(channel -> link.attach(channel, context, bytesPerKey)))
                    .connect(resolved));
        });
    }

    @Override
    public void close() {
        loops.close();
    }
}
