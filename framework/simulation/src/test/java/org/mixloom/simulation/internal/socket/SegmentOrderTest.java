package org.mixloom.simulation.internal.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mixloom.api.NoSettings;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.congestion.CongestionControl;
import org.mixloom.api.congestion.CongestionPlugin;
import org.mixloom.api.congestion.FlowContext;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.socket.ResetCause;
import org.mixloom.api.socket.StreamHandler;
import org.mixloom.api.strategy.SenderContext.Backlog;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.queue.MemoryBudget;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.socket.PortTable;
import org.mixloom.core.internal.socket.Session;
import org.mixloom.core.internal.socket.SessionFactory;
import org.mixloom.simulation.internal.rig.Lab;
import org.mixloom.simulation.internal.rig.Talker;
import org.mixloom.simulation.internal.rig.Track;

/** The last mix's end of a session, fed cells by hand in the format that the manual gives. */
class SegmentOrderTest {
    private static final int CELL = 1024;
    private static final int PORT = 80;
    private static final int SEGMENT = 8;
    private static final int ACKNOWLEDGEMENT = 9;
    private static final int ONE_BY_ONE = 0;

    private final Track track = new Track(Track.CHANNELS + Track.LOSSY + "mixes = 1", 1);
    private final Scope scope = track.exit().env().newScope("test");
    private final List<Talker> dialled = new ArrayList<>();
    private final ByteArrayOutputStream heard = new ByteArrayOutputStream();
    private MemoryBudget budget;
    private Session session;
    private Session neighbour;
    private boolean gaveUp;
    private int packets;

    @BeforeEach
    void startSession() {
        start(64 << 20);
    }

    @Test
    void anEndThatOvertakesItsDataWaitsForIt() throws RefusedException {
        feed(0, open(1));
        feed(4, frame(3, 1, new byte[0]));
        feed(3, data("c"));
        feed(1, data("a"));
        assertThat(heard.toString(StandardCharsets.UTF_8)).isEqualTo("a");
        assertThat(dialled.get(0).ended).isFalse();
        feed(2, data("b"));
        assertThat(heard.toString(StandardCharsets.UTF_8)).isEqualTo("abc");
        assertThat(dialled.get(0).ended).isTrue();
    }

    @Test
    void aGapThatNeverFillsIsAResetAndNoEnd() throws RefusedException {
        feed(0, open(1));
        feed(4, frame(3, 1, new byte[0]));
        feed(3, data("c"));
        feed(1, data("a"));
        track.runUntil(dialled.get(0)::isDone);
        assertThat(dialled.get(0).reset).isEqualTo(ResetCause.PATH_BROKEN);
        assertThat(dialled.get(0).ended).isFalse();
        assertThat(heard.toString(StandardCharsets.UTF_8)).isEqualTo("a");
    }

    @Test
    void dataBeforeItsOpenIsDelivered() throws RefusedException {
        feed(1, data("early"));
        assertThat(dialled).isEmpty();
        feed(0, open(1));
        assertThat(heard.toString(StandardCharsets.UTF_8)).isEqualTo("early");
    }

    @Test
    void orphansAreBoundedInNumberAndAge() throws RefusedException {
        for (int segment = 1; segment <= 10_000; segment++) {
            feed(segment, data("x".repeat(1000)));
        }
        assertThat(Track.drops(track.exit(), "segment-beyond-window")).isEqualTo(10_000 - 1023);
        assertThat(budget.used()).isBetween(1_000_000L, 1_300_000L);
        track.runFor(Duration.ofSeconds(89));
        assertThat(gaveUp).isFalse();
        track.runFor(Duration.ofSeconds(2));
        assertThat(gaveUp).isTrue();
        assertThat(budget.used()).isZero();
        assertThat(Track.drops(track.exit(), "segment-orphaned")).isEqualTo(1023);
    }

    @Test
    void orphansCountAgainstTheMemoryBudget() throws RefusedException {
        start(100_000);
        for (int segment = 1; segment <= 200; segment++) {
            feed(segment, data("x".repeat(1000)));
        }
        assertThat(gaveUp).isTrue();
        assertThat(budget.used()).isZero();
    }

    @Test
    void aSecondOpenAfterTheCloseDialsNothing() throws RefusedException {
        feed(0, open(1));
        feed(1, frame(4, 1, new byte[4]));
        feed(0, open(1));
        assertThatThrownBy(() -> feed(2, open(1))).isInstanceOf(RefusedException.class);
        assertThat(dialled).hasSize(1);
    }

    @Test
    void aSessionIsBusyUntilItsDataIsAcknowledged() throws RefusedException {
        feed(0, open(1));
        feed(1, frame(3, 1, new byte[0]));
        assertThat(session.backlog()).isEqualTo(Backlog.READY);
        session.write(ByteBuffer.allocate(CELL));
        assertThat(session.backlog()).isEqualTo(Backlog.EMPTY);
        assertThat(session.isIdle()).isFalse();
        session.read(acknowledgement(1, 0));
        assertThat(session.isIdle()).isTrue();
    }

    @Test
    void aResendAfterATimeOutStillAsksForAnAcknowledgementOfItsOwn() throws RefusedException {
        startCountingDuplicates();
        feed(0, open(1));
        assertThat(drain(SEGMENT)).hasSize(1);
        track.runFor(Duration.ofSeconds(2));
        assertThat(Track.count(track.exit(), "segment-timeouts")).isEqualTo(1);
        assertThat(drain(SEGMENT)).extracting(frame -> (int) frame.get(11)).containsExactly(ONE_BY_ONE);
    }

    @Test
    void aLaterPacketLeavesTheDuplicatesThatAreOwed() throws RefusedException {
        startCountingDuplicates();
        for (int segment = 1; segment <= 4; segment++) {
            feed(segment, ONE_BY_ONE, new byte[0]);
        }
        feed(0, 1, new byte[0]);
        assertThat(drain(ACKNOWLEDGEMENT)).extracting(frame -> frame.getInt(1)).containsExactly(0, 0, 0, 0, 5);
    }

    @Test
    void whatIsOwedOneByOneHasABound() throws RefusedException {
        startCountingDuplicates();
        for (int segment = 0; segment < 1000; segment++) {
            feed(segment, ONE_BY_ONE, new byte[0]);
        }
        assertThat(drain(ACKNOWLEDGEMENT))
                .extracting(frame -> frame.getInt(1))
                .hasSize(257)
                .endsWith(256, 1000);
    }

    @Test
    void aSelectiveReceiverCannotBeMadeToAcknowledgeOneByOne() throws RefusedException {
        for (int segment = 0; segment < 20; segment++) {
            feed(segment, ONE_BY_ONE, new byte[0]);
        }
        assertThat(drain(ACKNOWLEDGEMENT)).extracting(frame -> frame.getInt(1)).containsExactly(20);
    }

    @Test
    void anAcknowledgementOfWhatWasNeverSentIsRefused() throws RefusedException {
        assertThatThrownBy(() -> session.read(acknowledgement(0, 0))).isInstanceOf(RefusedException.class);
        feed(0, open(1));
        session.write(ByteBuffer.allocate(CELL));
        assertThatThrownBy(() -> session.read(acknowledgement(2, 0))).isInstanceOf(RefusedException.class);
        assertThatThrownBy(() -> session.read(acknowledgement(1, 1))).isInstanceOf(RefusedException.class);
    }

    @Test
    void noCellCausesAnythingWorseThanARefusal() throws RefusedException {
        assertThat(session.read(ByteBuffer.allocate(0))).isFalse();
        var random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 3000; round++) {
            start(1 << 20);
            feed(0, open(1));
            session.write(ByteBuffer.allocate(CELL));
            byte[] body = new byte[random.nextInt(20)];
            for (int i = 0; i < body.length; i++) {
                body[i] = (byte) (random.nextInt(4) - 1);
            }
            byte[] frame = frame(1 + random.nextInt(10), random.nextInt(3), body);
            try {
                session.read(ByteBuffer.wrap(random.nextBoolean() ? frame : segment(1, 1, frame)));
            } catch (RefusedException e) {
                refused++;
            }
            session.fail(ResetCause.PATH_BROKEN);
        }
        assertThat(refused).isBetween(1000, 2900);
        assertThat(track.toString()).doesNotContain("faults.");
    }

    @Test
    void aFaultyPluginResetsItsSessionInsteadOfStallingIt() throws RefusedException {
        var binder = new Binder(Plugins.discover(List.of()).with(new Faulty()));
        start(
                1 << 20,
                binder.bind(NetworkSettings.class, Track.CHANNELS + Track.MIXING + "congestion.plugin = faulty"));
        feed(0, open(1));
        assertThat(dialled.get(0).reset).isNull();
        session.write(ByteBuffer.allocate(CELL));
        track.runFor(Duration.ZERO);
        assertThat(dialled.get(0).reset).isEqualTo(ResetCause.PATH_BROKEN);
        assertThat(Track.count(track.exit(), "sessions-given-up.plugin-fault")).isEqualTo(1);
    }

    @Test
    void aRunWaitsOnlyForItsOwnStream() throws RefusedException {
        startIndependent(64 << 20);
        feed(1, run(1, 1, data("a")));
        feed(4, run(4, 3, data("b")));
        feed(3, run(3, 1, frame(2, 2, new byte[] {'2'})));
        assertThat(dialled).isEmpty();
        feed(2, run(2, 0, open(2)));
        assertThat(heard.toString(StandardCharsets.UTF_8)).isEqualTo("2");
        feed(0, run(0, 0, open(1)));
        assertThat(heard.toString(StandardCharsets.UTF_8)).isEqualTo("2ab");
        assertThat(dialled).hasSize(2);
    }

    @Test
    void runsThatBreakTheirOrderOrRepeatAnOpenAreRefused() throws RefusedException {
        for (byte[] second :
                List.of(run(1, 0, open(3)), run(2, -1, open(3)), run(2, 0, open(2)), run(2, 0, run(3, 0, open(3))))) {
            startIndependent(64 << 20);
            feed(1, run(1, 0, open(2)));
            assertThatThrownBy(() -> feed(2, second)).isInstanceOf(RefusedException.class);
        }
        assertThat(dialled).hasSize(4);
        startIndependent(64 << 20);
        assertThatThrownBy(() -> feed(0, run(1, 0, open(1)))).isInstanceOf(RefusedException.class);
        start(64 << 20);
        assertThatThrownBy(() -> feed(0, run(0, 0, open(1)))).isInstanceOf(RefusedException.class);
    }

    @Test
    void earlyRunsAndSkippedOpensCountAgainstTheMemoryBudget() throws RefusedException {
        startIndependent(100_000);
        neighbour.read(ByteBuffer.wrap(segment(0, 1, run(0, 0, open(1)))));
        neighbour.deliver();
        for (int segment = 1; segment <= 30; segment++) {
            var runs = ByteBuffer.allocate(80 * 11);
            for (int i = 0; i < 80; i++) {
                runs.put(run(80 * segment + i, 1, new byte[0]));
            }
            feed(segment, runs.array());
        }
        assertThat(gaveUp).isTrue();
        session = neighbour;
        feed(1, run(1, 1, data("served")));
        assertThat(heard.toString(StandardCharsets.UTF_8)).isEqualTo("served");

        gaveUp = false;
        startIndependent(100_000);
        for (int i = 0; i < 1000 && !gaveUp; i++) {
            byte[] both = ByteBuffer.allocate(22)
                    .put(open(i + 2))
                    .put(frame(4, i + 2, new byte[4]))
                    .array();
            feed(i, run(i, 0, both));
        }
        assertThat(gaveUp).isTrue();
    }

    private void startIndependent(int memory) {
        start(
                memory,
                Lab.BINDER.bind(NetworkSettings.class, Track.CHANNELS + Track.MIXING + "independent-streams = true"));
    }

    private static byte[] run(int number, int back, byte[] frames) {
        return frame(
                10,
                number,
                ByteBuffer.allocate(4 + frames.length).putInt(back).put(frames).array());
    }

    private static final class Faulty implements CongestionPlugin<NoSettings> {
        @Override
        public PluginInfo<NoSettings> info() {
            return new PluginInfo<>("faulty", "1", "Throws.", NoSettings.class);
        }

        @Override
        public Traits traits(NoSettings settings) {
            return Traits.of();
        }

        @Override
        public CongestionControl create(NoSettings settings, FlowContext context) {
            throw new IllegalStateException("broken");
        }
    }

    private void startCountingDuplicates() {
        String recovery = "recovery { plugin = dupack, sack = false }";
        start(64 << 20, new Track(Track.CHANNELS + Track.LOSSY + "mixes = 1\n" + recovery, 1).settings);
    }

    private void start(int memory) {
        start(memory, track.settings);
    }

    private void start(int memory, NetworkSettings settings) {
        var ports = new PortTable(service -> {});
        ports.listen(PORT, (stream, user) -> {
            Talker talker = Talker.sending(0).start(stream);
            dialled.add(talker);
            return new StreamHandler() {
                @Override
                public void onData(byte[] data) {
                    heard.writeBytes(data);
                }

                @Override
                public void onEnd() {
                    talker.onEnd();
                }

                @Override
                public void onReset(ResetCause cause) {
                    talker.onReset(cause);
                }
            };
        });
        budget = new MemoryBudget(memory, scope);
        var factory = new SessionFactory(scope, settings, budget, CELL);
        neighbour = factory.atMix(ports, () -> {}, () -> neighbour.fail(ResetCause.PATH_BROKEN));
        session = factory.atMix(ports, () -> {}, () -> {
            gaveUp = true;
            session.fail(ResetCause.PATH_BROKEN);
        });
    }

    private void feed(int number, byte[] frames) throws RefusedException {
        feed(number, 1, frames);
    }

    private void feed(int number, int acknowledgeEvery, byte[] frames) throws RefusedException {
        session.read(ByteBuffer.wrap(segment(number, acknowledgeEvery, frames)));
        session.deliver();
        track.runFor(Duration.ZERO);
    }

    /** Takes all the cells that the session has to send, and returns their frames of one type. */
    private List<ByteBuffer> drain(int type) {
        var frames = new ArrayList<ByteBuffer>();
        while (session.backlog() != Backlog.EMPTY) {
            ByteBuffer cell = ByteBuffer.allocate(CELL);
            session.write(cell);
            for (int at = 0; at < cell.position(); at += 7 + cell.getShort(at + 5)) {
                if (cell.get(at) == type) {
                    frames.add(cell.slice(at, 7 + cell.getShort(at + 5)));
                }
            }
        }
        return frames;
    }

    private byte[] segment(int number, int acknowledgeEvery, byte[] frames) {
        return frame(
                SEGMENT,
                number,
                ByteBuffer.allocate(5 + frames.length)
                        .putInt(packets++)
                        .put((byte) acknowledgeEvery)
                        .put(frames)
                        .array());
    }

    private static ByteBuffer acknowledgement(int firstMissing, int packet) {
        return ByteBuffer.wrap(frame(
                ACKNOWLEDGEMENT,
                firstMissing,
                ByteBuffer.allocate(7)
                        .putInt(packet)
                        .putShort((short) 0)
                        .put((byte) 1)
                        .array()));
    }

    private static byte[] open(int stream) {
        return frame(1, stream, ByteBuffer.allocate(4).putInt(PORT).array());
    }

    private static byte[] data(String text) {
        return frame(2, 1, text.getBytes(StandardCharsets.UTF_8));
    }

    private static byte[] frame(int type, int number, byte[] body) {
        return ByteBuffer.allocate(7 + body.length)
                .put((byte) type)
                .putInt(number)
                .putShort((short) body.length)
                .put(body)
                .array();
    }
}
