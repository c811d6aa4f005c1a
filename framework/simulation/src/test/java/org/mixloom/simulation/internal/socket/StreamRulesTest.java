package org.mixloom.simulation.internal.socket;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.socket.frame.FrameType;
import org.mixloom.simulation.internal.rig.Lab;
import org.mixloom.simulation.internal.rig.Talker;
import org.mixloom.simulation.internal.rig.Tap;

/** A rogue client breaks a stream's rules. It loses its session, and the lab's own client is served. */
class StreamRulesTest {
    private static final int SINK = 100;
    private static final int PIECE = 400;

    private final Lab lab = Lab.quick(Lab.BINDER.bind(NetworkSettings.class, "recoding.plugin = none, mixes = 1"));
    private final Talker sink = Talker.sending(1).onlyAfterTheEnd().notReading();
    private final Tap rogue = new Tap();
    private long channel;

    @BeforeEach
    void openAStream() {
        lab.last().node().ports().listen(SINK, (stream, user) -> sink.start(stream));
        var sent = new ArrayList<Frame>();
        rogue.sending = Tap.recordingInto(sent);
        lab.runUntil(lab.simulation
                .startClient(lab.options.wiredBy(rogue::wrap))
                .node()
                .ready()::isDone);
        channel = sent.get(0).channel();
        rogue.receiving = frame -> List.of();
        send(FrameType.OPEN, ByteBuffer.allocate(4).putInt(SINK).array());
    }

    @Test
    void dataBeyondAStreamsWindowIsNotTaken() {
        for (int bytes = 0; bytes < 40_000; bytes += PIECE) {
            send(FrameType.DATA, new byte[PIECE]);
        }

        assertThat(sink.received).isEqualTo((32 << 10) / PIECE * PIECE);
        assertLostItsSessionFor("window-violation");
    }

    @ParameterizedTest
    @EnumSource(names = {"DATA", "FIN"})
    void nothingFollowsAStreamsEnd(FrameType type) {
        sink.stopAfter(1 << 20);
        send(FrameType.FIN, new byte[0]);
        send(type, new byte[type == FrameType.DATA ? 1 : 0]);

        assertThat(sink.received).isZero();
        assertLostItsSessionFor("bad-socket-frame");
    }

    private void assertLostItsSessionFor(String reason) {
        lab.assertEchoes(1000);
        assertThat(sink.reset).isNotNull();
        assertThat(lab.drops().get(0)).containsEntry(reason, 1L);
    }

    private void send(FrameType type, byte[] body) {
        ByteBuffer cell =
                ByteBuffer.allocate(lab.settings.scheme().payloadSize()).position(FrameType.CREDIT_HEADER);
        type.writeHeader(cell, 1, body.length);
        rogue.inject(List.of(new Frame(Frame.Type.DATA, channel, cell.put(body).array())));
        lab.runFor(Duration.ofMillis(5));
    }
}
