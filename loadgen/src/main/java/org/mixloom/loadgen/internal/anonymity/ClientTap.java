package org.mixloom.loadgen.internal.anonymity;

import java.io.IOException;
import java.security.KeyPair;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Bytes;
import org.mixloom.api.HostPort;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Transport;

/** The observer's view of one client's links. It passes everything through unchanged. */
record ClientTap(Tracker tracker, int client, Transport inner) implements Transport {
    @Override
    public Listener listen(HostPort address, KeyPair linkKey, Acceptor acceptor) throws IOException {
        return inner.listen(address, linkKey, acceptor);
    }

    @Override
    public void dial(HostPort address, Bytes peerKey, @Nullable KeyPair linkKey, LinkHandler handler) {
        inner.dial(address, peerKey, linkKey, new LinkHandler() {
            @Override
            public void opened(Link link) {
                handler.opened(link);
            }

            @Override
            public boolean received(List<Frame> frames) {
                for (Frame frame : frames) {
                    if (frame.channel() == 0) {
                        tracker.returned(InFlight.Mark.of(0, frame.bytes()), frame.bytes());
                    }
                }
                return handler.received(frames);
            }

            @Override
            public List<Frame> poll(int maxBytes) {
                List<Frame> frames = handler.poll(maxBytes);
                for (Frame frame : frames) {
                    tracker.sent(client, InFlight.Mark.of(frame.channel(), frame.bytes()), frame);
                }
                return frames;
            }

            @Override
            public void closed(String cause) {
                handler.closed(cause);
            }
        });
    }

    @Override
    public void close() {
        inner.close();
    }
}
