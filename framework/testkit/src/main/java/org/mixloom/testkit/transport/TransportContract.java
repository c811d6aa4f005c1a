package org.mixloom.testkit.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.mixloom.testkit.transport.RecordingHandler.eventually;
import static org.mixloom.testkit.transport.TransportRig.numbered;
import static org.mixloom.testkit.transport.TransportRig.pin;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.KeyPair;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.mixloom.api.Capability;
import org.mixloom.api.HostPort;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.Transport;
import org.mixloom.api.transport.TransportPlugin;
import org.mixloom.testkit.transport.TransportRig.Ends;

/**
 * What every transport must do, checked over real loopback sockets. The checks follow the capabilities that the plug-in
 * declares. Extend it with a constructor that passes the plug-in and its settings.
 *
 * @param <S> the plug-in's settings
 */
public abstract class TransportContract<S extends Record> {
    /** Long enough to take an unchanging count for a stalled link. */
    private static final Duration QUIET = Duration.ofMillis(300);

    /** Far more than socket buffers hold, and far less than a link that ignores push-back takes in. */
    private static final long BUFFERED_BYTES = 32 << 20;

    private static final int SIZE = 512;

    private final TransportPlugin<S> plugin;
    private final S settings;
    private final Relay.Wire wire;
    private final Duration silence;
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    /**
     * Names what is under test.
     *
     * @param wire the protocol of the port that the transport listens on
     * @param silence how long these settings let a peer be silent; a second or so keeps the tests quick
     */
    protected TransportContract(TransportPlugin<S> plugin, S settings, Relay.Wire wire, Duration silence) {
        this.plugin = plugin;
        this.settings = settings;
        this.wire = wire;
        this.silence = silence;
    }

    /** A listening transport that is closed and checked after the test. */
    protected final TransportRig rig() throws IOException {
        return closing(new TransportRig(plugin, settings));
    }

    /** A relay to the rig that is closed after the test. */
    protected final Relay relay(TransportRig to) throws IOException {
        return closing(new Relay(wire, to.listener().port()));
    }

    /** Closes the resource after the test. */
    protected final <T extends AutoCloseable> T closing(T resource) {
        resources.push(resource);
        return resource;
    }

    /** Shows that the link works, in each direction that it has. */
    protected final void assertCarries(Ends ends) {
        assertCarries(ends.dialer(), ends.acceptor());
        if (has(Capability.DUPLEX)) {
            assertCarries(ends.acceptor(), ends.dialer());
        }
    }

    private void assertCarries(RecordingHandler from, RecordingHandler to) {
        int before = to.count();
        from.send(List.of(numbered(channel(7), 0, SIZE)));
        eventually().until(() -> {
            if (!has(Capability.RELIABLE)) {
                from.send(List.of(numbered(channel(7), 0, SIZE)));
            }
            return to.count() > before;
        });
    }

    private boolean has(Capability capability) {
        return plugin.traits(settings).has(capability);
    }

    private long channel(long id) {
        return has(Capability.CONNECTION_BASED) ? id : 0;
    }

    @AfterEach
    final void closeResources() {
        assertAll(resources.stream().map(resource -> resource::close));
    }

    @Test
    final void framesOfEveryTypeArriveAsTheyWereSent() throws IOException {
        Ends ends = rig().connect(rig());
        var random = new Random(1);
        var frames = new ArrayList<Frame>();
        for (Frame.Type type : Frame.Type.values()) {
            for (int size : new int[] {0, 1, Math.min(TransportRig.MAX_FRAME_BYTES, plugin.frameLimit(settings))}) {
                byte[] bytes = new byte[size];
                random.nextBytes(bytes);
                frames.add(new Frame(type, 0, bytes));
                frames.add(new Frame(type, channel(random.nextLong()), bytes));
            }
        }
        assertArrive(frames, ends.dialer(), ends.acceptor());
        if (has(Capability.DUPLEX)) {
            assertArrive(frames, ends.acceptor(), ends.dialer());
        }
    }

    private static void assertArrive(List<Frame> frames, RecordingHandler from, RecordingHandler to) {
        // One at a time, so that even an unreliable transport has no reason to lose any on loopback.
        for (int i = 0; i < frames.size(); i++) {
            Frame frame = frames.get(i);
            from.send(List.of(
                    new Frame(frame.type(), frame.channel(), frame.bytes().clone())));
            Frame arrived = to.awaitFrames(i + 1).get(i);
            assertThat(arrived.type()).isEqualTo(frame.type());
            assertThat(arrived.channel()).isEqualTo(frame.channel());
            assertThat(arrived.bytes()).isEqualTo(frame.bytes());
        }
    }

    @Test
    final void aBurstArrivesWholeAndEachChannelInOrder() throws IOException {
        assumeTrue(has(Capability.RELIABLE) || has(Capability.ORDER_PRESERVING));
        Ends ends = rig().connect(rig());
        int count = 10_000;
        ends.dialer()
                .send(IntStream.range(0, count)
                        .mapToObj(i -> numbered(channel(1 + i % 7), i, SIZE))
                        .toList());
        List<Frame> frames = ends.acceptor().awaitFrames(has(Capability.RELIABLE) ? count : 1);
        if (has(Capability.RELIABLE)) {
            assertThat(frames).map(TransportRig::number).hasSize(count).doesNotHaveDuplicates();
        }
        if (has(Capability.ORDER_PRESERVING)) {
            frames.stream()
                    .collect(Collectors.groupingBy(Frame::channel))
                    .values()
                    .forEach(channel ->
                            assertThat(channel).map(TransportRig::number).isSorted());
        }
    }

    @Test
    final void pushBackBoundsMemoryWhileTheOtherDirectionFlows() throws IOException {
        var listening = rig();
        Ends ends = rig().connect(listening);
        RecordingHandler source = ends.dialer();
        RecordingHandler sink = ends.acceptor();
        sink.pushBack(true);
        source.flood(i -> numbered(channel(1), i, SIZE));
        sink.awaitFrames(1);
        if (has(Capability.RELIABLE)) {
            awaitStall(source::polled);
        } else {
            eventually().until(() -> !listening.drops().isEmpty());
        }
        int taken = (int) awaitStall(sink::count);
        source.flood(null);
        if (has(Capability.DUPLEX) && has(Capability.RELIABLE)) {
            sink.send(IntStream.range(0, 5000)
                    .mapToObj(i -> numbered(channel(2), i, SIZE))
                    .toList());
            source.awaitFrames(5000);
        } else if (has(Capability.DUPLEX)) {
            assertCarries(sink, source);
        }
        assertStaysOpen(ends);
        assertThat(sink.count()).as("frames received under push-back").isEqualTo(taken);

        sink.pushBack(false);
        if (has(Capability.RELIABLE)) {
            assertThat(sink.awaitFrames((int) source.polled())).hasSize((int) source.polled());
        }
        assertCarries(ends);
    }

    private static long awaitStall(LongSupplier frames) {
        var last = new AtomicLong(-1);
        eventually().during(QUIET).until(() -> {
            long now = frames.getAsLong();
            assertThat(now * SIZE).as("bytes taken in under push-back").isLessThan(BUFFERED_BYTES);
            return last.getAndSet(now) == now;
        });
        return last.get();
    }

    private void assertStaysOpen(Ends ends) {
        eventually()
                .during(silence.multipliedBy(5).dividedBy(4))
                .failFast(() -> ends.dialer().isClosed() || ends.acceptor().isClosed())
                .until(() -> true);
    }

    @Test
    final void aMixShowsItsKeyAndAClientNone() throws IOException {
        var listening = rig();
        var dialing = rig();
        dialing.dial(listening.address(), pin(listening.key()), dialing.key()).awaitOpened();
        dialing.dial(listening.address(), pin(listening.key()), null).awaitOpened();
        assertThat(listening.peers()).containsExactly(Optional.of(pin(dialing.key())), Optional.empty());
    }

    @Test
    final void aListenerWithAnotherKeyIsRefused() throws IOException {
        var listening = rig();
        var dialing = rig();
        var handler = dialing.dial(listening.address(), pin(TransportRig.newKey()), dialing.key());
        handler.awaitClosed();
        assertThat(handler.wasOpened()).isFalse();
        assertThat(listening.peers()).isEmpty();
    }

    @Test
    final void aKeyCountsOnlyWithItsPrivateHalf() throws IOException {
        var honest = rig();
        var impostor = rig();
        var borrowed = new KeyPair(honest.key().getPublic(), impostor.key().getPrivate());
        var listening = rig();
        var asDialer = impostor.dial(listening.address(), pin(listening.key()), borrowed);
        assertNeverOpens(asDialer);
        assertThat(listening.peers()).isEmpty();

        Transport.Listener fake;
        try {
            fake = impostor.transport().listen(new HostPort("127.0.0.1", 0), borrowed, key -> new RecordingHandler());
        } catch (IOException | IllegalArgumentException e) {
            return; // Refusing to listen with such a pair is as good.
        }
        var fooled = listening.dial(honest.address().withPort(fake.port()), pin(honest.key()), null);
        assertNeverOpens(fooled);
    }

    /** An impostor is owed no answer, so its dial may last until the deadline. */
    private void assertNeverOpens(RecordingHandler handler) {
        long start = System.nanoTime();
        eventually().until(() -> handler.isClosed() || System.nanoTime() - start > silence.toNanos());
        assertThat(handler.wasOpened()).isFalse();
    }

    @Test
    final void aRefusedDialerNeverOpens() throws IOException {
        var listening = rig();
        var dialing = rig();
        listening.refuse(true);
        var handler = dialing.dial(listening.address(), pin(listening.key()), dialing.key());
        handler.awaitClosed();
        assertThat(handler.wasOpened()).isFalse();
        listening.refuse(false);
        assertCarries(dialing.connect(listening));
    }

    @Test
    final void bothEndsHearOfACloseOnceAndOtherLinksGoOn() throws IOException {
        var listening = rig();
        var dialing = rig();
        Ends other = dialing.connect(listening);
        for (boolean byDialer : new boolean[] {true, false}) {
            Ends ends = dialing.connect(listening);
            Link link = (byDialer ? ends.dialer() : ends.acceptor()).link();
            link.close();
            link.close();
            ends.dialer().awaitClosed();
            ends.acceptor().awaitClosed();
            link.wake();
            link.resumeReading();
            link.close();
        }
        assertCarries(other);
    }

    @Test
    final void aClosedListenerEndsItsLinksAndFreesItsPort() throws IOException {
        var listening = rig();
        var dialing = rig();
        assertThatThrownBy(() -> dialing.transport().listen(listening.address(), dialing.key(), key -> null))
                .isInstanceOf(IOException.class);
        Ends ends = dialing.connect(listening);
        listening.listener().close();
        listening.transport().listen(listening.address(), listening.key(), key -> new RecordingHandler());
        ends.acceptor().awaitClosed();
        ends.dialer().awaitClosed();
        dialing.dial(listening.address(), pin(listening.key()), null).awaitOpened();
    }

    @Test
    final void aClosedTransportEndsItsLinksAndDialsNoMore() throws IOException {
        var listening = rig();
        var dialing = rig();
        Ends ends = dialing.connect(listening);
        dialing.transport().close();
        ends.dialer().awaitClosed();
        ends.acceptor().awaitClosed();
        ends.dialer().link().wake();
        ends.dialer().link().close();
        var late = dialing.dial(listening.address(), pin(listening.key()), null);
        late.awaitClosed();
        assertThat(late.wasOpened()).isFalse();
    }

    @Test
    final void garbageCostsOnlyItsOwnConnection() throws IOException {
        var listening = rig();
        var dialing = rig();
        Ends ends = dialing.connect(listening);
        var target = new InetSocketAddress(
                InetAddress.getLoopbackAddress(), listening.listener().port());
        var random = new Random(2);
        for (int size : new int[] {1, 9, 26, 200, 1200, 4000}) {
            byte[] garbage = new byte[size];
            random.nextBytes(garbage);
            if (wire == Relay.Wire.TCP) {
                closing(new Socket(target.getAddress(), target.getPort()))
                        .getOutputStream()
                        .write(garbage);
            } else {
                closing(new DatagramSocket(0, target.getAddress())).send(new DatagramPacket(garbage, size, target));
            }
        }
        eventually().until(() -> !listening.drops().isEmpty());
        assertCarries(ends);
        assertCarries(dialing.connect(listening));
        assertThat(listening.peers()).hasSize(2);
    }

    @Test
    final void anOversizedFrameCostsOnlyItsLinkAndIsCounted() throws IOException {
        var listening = closing(new TransportRig(plugin, settings, SIZE));
        var dialing = rig();
        Ends good = dialing.connect(listening);
        Ends bad = dialing.connect(listening);
        bad.dialer().send(List.of(numbered(channel(1), 0, SIZE + 1)));
        bad.acceptor().awaitClosed();
        assertThat(bad.acceptor().frames()).isEmpty();
        assertThat(listening.drops()).isNotEmpty();
        assertCarries(good);
    }

    @Test
    final void aDeadPeerIsNoticedAndAnIdleOneIsNot() throws IOException {
        var listening = rig();
        var dialing = rig();
        var relay = relay(listening);
        Ends idle = dialing.connect(listening);
        Ends cut = dialing.connect(listening, relay.address());
        relay.filter((bytes, fromDialer) -> false);
        assertStaysOpen(idle);
        cut.dialer().awaitClosed();
        cut.acceptor().awaitClosed();
        assertCarries(idle);
    }

    @Test
    final void framesAreHiddenUnlessTheTransportSaysItIsInsecure() throws IOException {
        assumeTrue(!has(Capability.INSECURE));
        var listening = rig();
        var relay = relay(listening);
        var seen = new ByteArrayOutputStream();
        relay.filter((bytes, fromDialer) -> {
            seen.writeBytes(bytes);
            return true;
        });
        Ends ends = rig().connect(listening, relay.address());
        String secret = "nobody on the path may read this";
        ends.dialer().send(List.of(new Frame(Frame.Type.DATA, 0, secret.getBytes(StandardCharsets.ISO_8859_1))));
        ends.acceptor().awaitFrames(1);
        assertThat(seen.toString(StandardCharsets.ISO_8859_1)).doesNotContain(secret);
    }
}
