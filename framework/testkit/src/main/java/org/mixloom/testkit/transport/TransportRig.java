package org.mixloom.testkit.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Bytes;
import org.mixloom.api.HostPort;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Transport;
import org.mixloom.api.transport.TransportContext;
import org.mixloom.api.transport.TransportPlugin;

/** One transport that listens on a free loopback port and can dial. Closing it checks what every handler heard. */
public final class TransportRig implements TransportContext, AutoCloseable {
    /** The largest frame, unless another is given. */
    public static final int MAX_FRAME_BYTES = 1024;

    /** Both ends of an open link. */
    public record Ends(RecordingHandler dialer, RecordingHandler acceptor) {}

    private final KeyPair key = newKey();
    private final List<String> drops = Collections.synchronizedList(new ArrayList<>());
    private final List<Optional<Bytes>> peers = new CopyOnWriteArrayList<>();
    private final List<RecordingHandler> handlers = new CopyOnWriteArrayList<>();
    private final Queue<RecordingHandler> accepted = new ConcurrentLinkedQueue<>();
    private final int maxFrameBytes;
    private final Transport transport;
    private final Transport.Listener listener;
    private volatile boolean refusing;

    /** Creates the transport and listens. */
    public <S extends Record> TransportRig(TransportPlugin<S> plugin, S settings) throws IOException {
        this(plugin, settings, MAX_FRAME_BYTES);
    }

    /** The same, for a network with another largest frame. */
    public <S extends Record> TransportRig(TransportPlugin<S> plugin, S settings, int maxFrameBytes)
            throws IOException {
        this.maxFrameBytes = maxFrameBytes;
        transport = plugin.create(settings, this);
        listener = transport.listen(new HostPort("127.0.0.1", 0), key, this::accept);
    }

    /** A fresh link key. */
    public static KeyPair newKey() {
        try {
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A link key's public half, as transports compare it. */
    public static Bytes pin(KeyPair key) {
        return Bytes.of(key.getPublic().getEncoded());
    }

    /** A data frame of that size that carries a number. */
    public static Frame numbered(long channel, long number, int size) {
        return new Frame(
                Frame.Type.DATA,
                channel,
                ByteBuffer.allocate(size).putLong(number).array());
    }

    /** The number in a frame that {@link #numbered} made. */
    public static long number(Frame frame) {
        return ByteBuffer.wrap(frame.bytes()).getLong();
    }

    private @Nullable LinkHandler accept(@Nullable Bytes peerKey) {
        peers.add(Optional.ofNullable(peerKey));
        if (refusing) {
            return null;
        }
        var handler = new RecordingHandler();
        handlers.add(handler);
        accepted.add(handler);
        return handler;
    }

    @Override
    public int maxFrameBytes() {
        return maxFrameBytes;
    }

    @Override
    public void drop(String reason) {
        drops.add(reason);
    }

    /** The reason of each drop so far. */
    public List<String> drops() {
        return List.copyOf(drops);
    }

    /** The key that each peer showed to the acceptor. */
    public List<Optional<Bytes>> peers() {
        return List.copyOf(peers);
    }

    /** Sets whether the acceptor refuses everyone. */
    public void refuse(boolean value) {
        refusing = value;
    }

    /** The transport under test. */
    public Transport transport() {
        return transport;
    }

    /** Its listener. */
    public Transport.Listener listener() {
        return listener;
    }

    /** The listener's link key. */
    public KeyPair key() {
        return key;
    }

    /** The listener's address. */
    public HostPort address() {
        return new HostPort("127.0.0.1", listener.port());
    }

    /** Starts a dial from this transport. */
    public RecordingHandler dial(HostPort address, Bytes peerKey, @Nullable KeyPair linkKey) {
        var handler = new RecordingHandler();
        handlers.add(handler);
        transport.dial(address, peerKey, linkKey, handler);
        return handler;
    }

    /** Opens a link to another rig, as a client. */
    public Ends connect(TransportRig peer) {
        return connect(peer, peer.address());
    }

    /** The same, by way of another address, such as a relay's. */
    public Ends connect(TransportRig peer, HostPort address) {
        return new Ends(dial(address, pin(peer.key), null).awaitOpened(), peer.awaitAccepted());
    }

    /** Waits for the next link that this rig accepts. */
    public RecordingHandler awaitAccepted() {
        RecordingHandler.eventually().until(() -> !accepted.isEmpty());
        return accepted.remove().awaitOpened();
    }

    @Override
    public void close() {
        transport.close();
        for (RecordingHandler handler : handlers) {
            handler.awaitClosed();
            assertThat(handler.violations()).isEmpty();
        }
    }
}
