package org.mixloom.transport.internal;

import java.io.IOException;
import java.security.KeyPair;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Bytes;
import org.mixloom.api.HostPort;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Transport;

/** Frames in cleartext datagrams. */
final class UdpTransport implements Transport {
    private final LinkRules rules;
    private final Loops loops;
    private final int mtu;

    UdpTransport(LinkRules rules, int threads, int mtu) {
        this.rules = rules;
        this.mtu = mtu;
        loops = new Loops("udp", threads, rules.context());
    }

    static int frameLimit(int mtu) {
        return mtu - UdpWire.IP_HEADERS - UdpWire.HEADER - FrameWriter.HEADER;
    }

    @Override
    public Listener listen(HostPort address, KeyPair linkKey, Acceptor acceptor) throws IOException {
        var links = new LinkTable(rules);
        return loops.bind(
                loops.udp(loops.next(), mtu).handler(new UdpPort(rules, links, frameLimit(mtu), linkKey, acceptor)),
                address,
                links);
    }

    @Override
    public void dial(HostPort address, Bytes peerKey, @Nullable KeyPair linkKey, LinkHandler handler) {
        var link = new UdpDialer(loops.next(), rules, loops.dialled(), handler, frameLimit(mtu), peerKey, linkKey);
        loops.dial(link, address, resolved -> link.connect(loops.udp(link.loop, mtu), resolved));
    }

    @Override
    public void close() {
        loops.close();
    }
}
