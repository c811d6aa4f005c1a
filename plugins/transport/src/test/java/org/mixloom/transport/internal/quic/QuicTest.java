package org.mixloom.transport.internal.quic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.mixloom.testkit.transport.TransportRig.numbered;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mixloom.api.ByteSize;
import org.mixloom.api.transport.Frame;
import org.mixloom.testkit.transport.Relay;
import org.mixloom.testkit.transport.TransportRig;
import org.mixloom.transport.internal.ServerHello;
import org.mixloom.transport.internal.link.BuiltIn;
import org.mixloom.transport.internal.link.Cookies;

class QuicTest extends BuiltIn<QuicPlugin.Settings> {
    private static final int STREAMS = 16;

    QuicTest() {
        super(
                new QuicPlugin(),
                limits -> new QuicPlugin.Settings(
                        STREAMS,
                        new ByteSize(1 << 20),
                        new ByteSize(64 << 20),
                        1,
                        limits.maxLinks(),
                        1,
                        limits.heartbeat(),
                        limits.handshake()),
                Relay.Wire.UDP);
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "0, 0"})
    void aLostPacketDelaysOnlyItsOwnChannelOrMessage(long unlucky, long other) throws Exception {
        var listening = rig(9, SLOW, PATIENT);
        var relay = relay(listening);
        var ends = rig(9, SLOW, PATIENT).connect(listening, relay.address());
        assertCarries(ends);
        // Only the large frame makes a large datagram, so it is lost however often it is sent again.
        var lost = new CountDownLatch(1);
        relay.filter((bytes, fromDialer) -> {
            if (bytes.length > 1000) {
                lost.countDown();
            }
            return bytes.length <= 1000;
        });
        ends.dialer().send(List.of(numbered(unlucky, 1, 1000)));
        lost.await();
        ends.dialer().send(List.of(numbered(other, 2, 8)));
        assertThat(ends.acceptor().awaitFrames(2)).map(TransportRig::number).containsExactly(0L, 2L);

        relay.filter((bytes, fromDialer) -> true);
        assertThat(ends.acceptor().awaitFrames(3)).map(TransportRig::number).containsExactly(0L, 2L, 1L);
    }

    /** The stall that this ends is a race inside Netty, which strikes about one lone loss in a hundred. */
    @Test
    void aLinkWhoseReceiptsStayAwaySendsAgainLongBeforeItsHeartbeat() throws IOException {
        var listening = rig(9, SLOW, PATIENT);
        var relay = relay(listening);
        var ends = rig(9, SLOW, PATIENT).connect(listening, relay.address());
        ends.acceptor().pushBack(true);
        ends.dialer().send(List.of(numbered(1, 0, 8)));
        ends.acceptor().awaitFrames(1);
        ends.dialer().send(List.of(numbered(1, 1, 8)));
        long settled = System.nanoTime() + Duration.ofMillis(900).toNanos();
        var sentLater = new AtomicBoolean();
        relay.filter((bytes, fromDialer) -> {
            sentLater.compareAndSet(false, fromDialer && System.nanoTime() > settled);
            return true;
        });
        await().atMost(Duration.ofSeconds(30)).untilTrue(sentLater);
    }

    @Test
    void manyChannelsThatNeverCloseShareFewStreamsAndKeepTheirOrderUnderLoss() throws IOException {
        var listening = rig(9, SLOW, PATIENT);
        var relay = relay(listening);
        var ends = rig(9, SLOW, PATIENT).connect(listening, relay.address());
        var loss = new Random(3);
        relay.filter((bytes, fromDialer) -> loss.nextInt(100) >= 3);
        var channels = new Random(4);
        var frames = IntStream.range(0, 2000)
                .mapToObj(i -> numbered(1 + i / 10 + channels.nextInt(2 * STREAMS), i, 300))
                .toList();
        ends.dialer().send(frames);
        var arrived = ends.acceptor().awaitFrames(frames.size());
        assertThat(arrived)
                .map(TransportRig::number)
                .isNotEqualTo(frames.stream().map(TransportRig::number).toList());
        assertThat(byChannel(arrived)).isEqualTo(byChannel(frames));
    }

    private static Map<Long, List<Long>> byChannel(List<Frame> frames) {
        return frames.stream()
                .collect(Collectors.groupingBy(
                        Frame::channel, Collectors.mapping(TransportRig::number, Collectors.toList())));
    }

    @Test
    void aPeerThatIgnoresTheWindowLosesItsLink() throws IOException {
        var listening = closing(new TransportRig(
                new QuicPlugin(),
                new QuicPlugin.Settings(
                        STREAMS, new ByteSize(1 << 14), new ByteSize(64 << 20), 1, 9, 1, QUICK, PATIENT)));
        var ends = rig().connect(listening);
        ends.acceptor().pushBack(true);
        ends.dialer().flood(i -> numbered(1, i, 512));
        assertThat(ends.acceptor().awaitClosed()).isEqualTo("the peer sent more than its window");
        assertCarries(rig().connect(listening));
    }

    @Test
    void aPortOverItsTotalClosesTheLinkThatHoldsMostCountingWhatEmptyFramesCost() throws IOException {
        var settings =
                new QuicPlugin.Settings(STREAMS, new ByteSize(1 << 14), new ByteSize(1 << 15), 1, 9, 1, SLOW, PATIENT);
        var listening = closing(new TransportRig(new QuicPlugin(), settings));
        var dialing = closing(new TransportRig(new QuicPlugin(), settings));
        var large = dialing.connect(listening);
        var small = dialing.connect(listening);
        var empty = new Frame(Frame.Type.DATA, 1, new byte[0]);
        for (var ends : List.of(large, small)) {
            ends.acceptor().pushBack(true);
            ends.dialer().send(List.of(empty));
            ends.acceptor().awaitFrames(1);
        }
        // Neither is over the total alone, and together they have 7,200 bytes on the wire.
        large.dialer().send(Collections.nCopies(450, empty));
        small.dialer().send(Collections.nCopies(150, empty));
        large.acceptor().awaitClosed();
        assertThat(listening.drops()).contains("over-budget");
        small.acceptor().pushBack(false);
        small.acceptor().link().resumeReading();
        assertThat(small.acceptor().awaitFrames(151)).hasSize(151);
    }

    @Test
    void anUnprovenAddressGetsOnlyASmallRetry() throws IOException {
        var listening = rig();
        var relay = relay(listening);
        var recorded = new CopyOnWriteArrayList<byte[]>();
        relay.filter((bytes, fromDialer) -> !fromDialer || recorded.add(bytes));
        rig().connect(listening, relay.address());
        byte[] opening = recorded.get(0);

        var stranger = closing(new DatagramSocket(0, InetAddress.getLoopbackAddress()));
        stranger.connect(InetAddress.getLoopbackAddress(), listening.address().port());
        stranger.send(new DatagramPacket(opening, 100));
        stranger.send(new DatagramPacket(opening, opening.length));
        var answer = new DatagramPacket(new byte[2000], 2000);
        stranger.setSoTimeout(30_000);
        stranger.receive(answer);
        assertThat(answer.getData()[0] & 0xb0).as("the type of a retry").isEqualTo(0xb0);
        assertThat(answer.getLength()).isLessThan(200);
        stranger.setSoTimeout(300);
        assertThatThrownBy(() -> stranger.receive(answer)).isInstanceOf(SocketTimeoutException.class);
    }

    @Test
    void theHybridGroupIsChosen() throws Exception {
        var listening = rig();
        var relay = relay(listening);
        var asked = new CopyOnWriteArrayList<InitialPacket>();
        var answered = new CopyOnWriteArrayList<InitialPacket>();
        relay.filter((bytes, fromDialer) -> {
            InitialPacket.in(bytes).ifPresent((fromDialer ? asked : answered)::add);
            return true;
        });
        assertCarries(rig().connect(listening, relay.address()));

        InitialPacket afterRetry =
                asked.stream().filter(InitialPacket::hasToken).findFirst().orElseThrow();
        var groups = new ArrayList<Integer>();
        for (InitialPacket answer : answered) {
            answer.helloInAnswerTo(afterRetry).map(ServerHello::groupIn).ifPresent(groups::add);
        }
        assertThat(groups).as("X25519MLKEM768").containsOnly(0x11ec);
    }

    @Test
    void repeatedAndDamagedDatagramsFromElsewhereDoNotEndALink() throws IOException {
        var listening = rig();
        var relay = relay(listening);
        var recorded = new CopyOnWriteArrayList<byte[]>();
        relay.filter((bytes, fromDialer) -> !fromDialer || recorded.add(bytes));
        var ends = rig().connect(listening, relay.address());
        assertCarries(ends);

        var stranger = closing(new DatagramSocket(0, InetAddress.getLoopbackAddress()));
        stranger.connect(InetAddress.getLoopbackAddress(), listening.address().port());
        for (byte[] datagram : recorded) {
            stranger.send(new DatagramPacket(datagram, datagram.length));
            stranger.send(new DatagramPacket(datagram, Math.min(25, datagram.length)));
            datagram[datagram.length - 1]++;
            stranger.send(new DatagramPacket(datagram, datagram.length));
        }
        assertCarries(ends);
        assertCarries(ends);
        assertThat(listening.peers()).hasSize(1);
    }

    @Test
    void aTokenHoldsOnlyForItsAddressAndItsPort() throws IOException {
        var tokens = new QuicTokens(rig());
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
        ByteBuf token = Unpooled.buffer();
        tokens.writeToken(token, Unpooled.wrappedBuffer(new byte[20]), address);
        assertThat(tokens.validateToken(token, address)).isEqualTo(Cookies.BYTES);
        assertThat(tokens.validateToken(token, new InetSocketAddress(address.getAddress(), 2)))
                .isNegative();
        assertThat(new QuicTokens(rig()).validateToken(token, address)).isNegative();
        assertThat(tokens.validateToken(token.slice(0, 3), address)).isNegative();
    }
}
