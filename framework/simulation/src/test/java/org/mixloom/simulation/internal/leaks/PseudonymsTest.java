package org.mixloom.simulation.internal.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.api.GlobalId;
import org.mixloom.api.User;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.socket.frame.FrameType;
import org.mixloom.simulation.internal.rig.Lab;
import org.mixloom.simulation.internal.rig.Talker;
import org.mixloom.simulation.internal.rig.Tap;

/** What a last mix can link, and how it might mark a client. */
class PseudonymsTest {
    private static final String CHANNELS = "mixes = 1, recoding.plugin = none, ";
    private static final String PACKETS = "recoding { plugin = none, channels = false }, ";
    private static final int SITE = 100;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                CHANNELS + "|1",
                CHANNELS + "channel-lifetime = 10m|3",
                PACKETS + "|1",
                PACKETS + "channel-lifetime = 10m|3"
            })
    void halfAnHourOfVisitsIsOnePseudonymOnlyWithoutALifetime(String network, int pseudonyms) {
        var lab = new Lab(network);
        var visitors = new HashSet<User>();
        lab.last().node().ports().listen(SITE, (stream, user) -> {
            visitors.add(user);
            return Talker.echo(stream);
        });
        var visits = new ArrayList<Talker>();
        for (int visit = 0; visit < 10; visit++) {
            visits.add(lab.connect(Destination.anyMix(SITE), Talker.sending(10).onlyAfterTheEnd()));
            lab.runFor(Duration.ofMinutes(3));
        }

        assertThat(visitors).hasSize(pseudonyms);
        assertThat(visits).as("open streams stay where they are").noneMatch(Talker::isDone);
    }

    @Test
    void channelsOpenAndCloseAroundTheCommonMomentAtTimesOfTheirOwn() {
        var lab = new Lab(CHANNELS + "channel-lifetime = 10m");
        lab.runFor(Duration.ofSeconds(1));
        var opens = new ArrayList<Long>();
        var closes = new ArrayList<Long>();
        lab.clientTap.sending = frame -> {
            long second = lab.simulation.clock().wallClock().getEpochSecond() % 600;
            if (frame.type() != Frame.Type.DATA) {
                (frame.type() == Frame.Type.CLOSE ? closes : opens).add(second);
            }
            return List.of(frame);
        };
        lab.runFor(Duration.ofMinutes(205));

        assertThat(opens).hasSize(20).allMatch(second -> second >= 540);
        assertThat(closes).hasSize(20).allMatch(second -> second < 60);
        assertThat(List.of(opens, closes)).allMatch(times -> Set.copyOf(times).size() > 10);
        assertThat(lab.last().node().channels()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anExitThatAloneAcceptsAPortGetsTheUsersOtherStreamsOnlyIfAnySessionIsReused(boolean anyIsReused) {
        var lab = new Lab(PACKETS + "topology = stratified, mixes = 8, hops = 2");
        var visited = new HashSet<Integer>();
        for (int index = 0; index < 8; index++) {
            int mix = index;
            lab.mixes.get(mix).node().ports().listen(SITE, (stream, user) -> {
                visited.add(mix);
                return Talker.echo(stream);
            });
        }
        for (int user = 0; user < 20; user++) {
            lab.connect(
                    Destination.of(lab.simulation.mixIds().get(7), Lab.ECHO).isolatedBy("" + user),
                    Talker.sending(Talker.ENDLESS).onlyAfterTheEnd());
            lab.runFor(Duration.ofMillis(10));
            if (anyIsReused) {
                // Each session then passes for one that was drawn from all mixes.
                Map<?, ?> sessions =
                        Innards.of(Innards.of(Innards.of(lab.client.node(), "stack"), "sessions"), "lasting");
                sessions.values()
                        .forEach(use ->
                                Innards.<Set<GlobalId>>of(use, "drawnFrom").addAll(lab.simulation.mixIds()));
            }
            lab.runUntil(lab.connect(Destination.anyMix(SITE).isolatedBy("" + user), Talker.sending(10))::isDone);
        }

        assertThat(visited).isEqualTo(anyIsReused ? Set.of(7) : Set.of(1, 3, 5, 7));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"fill|1", "{ plugin = constant-rate, interval = 100ms }|0"})
    void emptyCellsEndAChannelUnlessRepliesArePadded(String replySender, long drops) {
        var lab = new Lab(CHANNELS + "reply-sender = " + replySender);
        lab.clientTap.deliver(Collections.nCopies(100, reply(lab, new byte[0])));
        lab.runFor(Duration.ofSeconds(1));

        assertThat(lab.client.counters().drops().getOrDefault("unasked-cells", 0L))
                .isEqualTo(drops);
        lab.assertEchoes(10);
    }

    @Test
    void aFrameForAStreamThatWasNeverOpenedEndsTheChannel() {
        var lab = new Lab(CHANNELS);
        ByteBuffer cell = ByteBuffer.allocate(32).position(FrameType.CREDIT_HEADER);
        FrameType.FIN.writeHeader(cell, 2, 0);
        lab.clientTap.deliver(List.of(reply(lab, cell.array())));
        lab.runFor(Duration.ofSeconds(1));

        assertThat(lab.client.counters().drops()).containsEntry("bad-socket-frame", 1L);
    }

    @Test
    void aLastMixThatHoardsReplyBlocksLosesItsSession() {
        var lab = new Lab(PACKETS + "mixes = 1, channel-window = 64KiB");
        var replies = new AtomicInteger();
        // The client cannot tell replies that are kept back from replies that are lost.
        lab.clientTap.receiving = frame -> replies.incrementAndGet() % 4 == 0 ? List.of(frame) : List.of();
        Talker talker = Talker.sending(0);
        lab.join(SITE, talker, Talker.sending(Talker.ENDLESS));
        lab.runUntil(talker::isDone);

        assertThat(lab.client.counters().counts()).containsEntry("sessions-given-up.blocks-hoarded", 1L);
        assertThat(replies.get()).isLessThan(1000);
    }

    /** A cell for the client's channel, on which one stream has been opened. */
    private static Frame reply(Lab lab, byte[] start) {
        var sent = new ArrayList<Frame>();
        lab.clientTap.sending = Tap.recordingInto(sent);
        lab.assertEchoes(10);
        return new Frame(
                Frame.Type.DATA,
                sent.get(0).channel(),
                Arrays.copyOf(start, lab.settings.scheme().payloadSize()));
    }
}
