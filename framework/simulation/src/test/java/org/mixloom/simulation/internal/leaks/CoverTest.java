package org.mixloom.simulation.internal.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.transport.Frame;
import org.mixloom.simulation.internal.rig.DatagramInbox;
import org.mixloom.simulation.internal.rig.Lab;
import org.mixloom.simulation.internal.rig.Talker;
import org.mixloom.simulation.internal.rig.Tap;
import org.mixloom.simulation.internal.rig.Track;

/** What the links show of one client's traffic, with and without its cover. */
class CoverTest {
    private static final String NETWORK = """
  topology = stratified, mixes = 9, strict-layers = true
  recoding { plugin = none, channels = false, payload-size = 2048 }
  strategy { plugin = stop-and-go, mean-delay = 50ms }
  sender { plugin = constant-rate, interval = 25ms }
  """;
    private static final String COVERED = NETWORK + "even-cover = true, covered-replies = true";

    @Test
    void everyKindOfRequestDrawsExactlyOneReply() {
        var lab = new Lab(COVERED);
        var sent = new ArrayList<Frame>();
        var received = new ArrayList<Frame>();
        lab.clientTap.sending = frame -> List.of();
        lab.runFor(Duration.ofSeconds(3));
        lab.clientTap.sending = Tap.recordingInto(sent);
        lab.clientTap.receiving = Tap.recordingInto(received);

        lab.assertEchoes(30_000);
        var answers = new DatagramInbox();
        for (Set<DatagramOption> options : List.of(
                Set.<DatagramOption>of(), Set.of(DatagramOption.DUPLEX), Set.of(DatagramOption.CONNECTION_BASED))) {
            lab.sockets()
                    .openDatagrams(Destination.anyMix(9), options, new DatagramInbox())
                    .send(new byte[5000]);
        }
        lab.sockets()
                .openDatagrams(Destination.anyMix(Lab.ECHO), Set.of(DatagramOption.DUPLEX), answers)
                .send(new byte[5000]);
        // Long enough for the idle sessions to be closed.
        lab.runFor(Duration.ofSeconds(70));
        lab.clientTap.sending = frame -> List.of();
        lab.runFor(Duration.ofSeconds(5));

        assertThat(answers.datagrams).hasSize(1);
        assertThat(received.stream()
                        .filter(frame -> frame.type() == Frame.Type.DATA)
                        .count())
                .isEqualTo(sent.size());
        assertThat(lab.client.counters().drops()).doesNotContainKey("unknown-reply-block");
    }

    @Test
    void repliesBeyondTheOverflowAreDroppedAndAStreamStillGetsThrough() {
        var lab = new Lab("""
                mixes = 1, covered-replies = true
                recoding { plugin = none, channels = false, payload-size = 16384 }
                strategy { plugin = timed-batch, interval = 4s }
                sender { plugin = constant-rate, interval = 80ms }
                """, "memory-budget = 1MiB, queue-size = 64KiB", 1);
        lab.runUntil(() -> lab.last().counters().drops().containsKey("overloaded"));

        long dropped = lab.drops().get(0).get("overloaded");
        lab.assertEchoes(1000);
        assertThat(lab.drops().get(0).get("overloaded")).isGreaterThan(dropped);
    }

    @Test
    void aFlushThatIsLargerThanTheIntakeStillDrawsAllItsReplies() {
        var lab = new Lab("""
                topology = stratified, mixes = 2, hops = 2, covered-replies = true
                recoding { plugin = none, channels = false, payload-size = 16384 }
                strategy { plugin = mixminion-pool, interval = 30s, pool-size = 6, fraction = 0.7 }
                sender { plugin = constant-rate, interval = 500ms }
                """);
        lab.runFor(Duration.ofMinutes(6));

        assertThat(Track.count(lab.client, "loops-returned")).isGreaterThan(300);
        lab.mixes.forEach(mix -> assertThat(mix.counters().drops()).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDownloadShowsOnTheClientsLineOnlyWithoutCoveredReplies(boolean covered) {
        var lab = new Lab(NETWORK + "covered-replies = " + covered);
        lab.runFor(Duration.ofSeconds(2));
        List<Long> idle = arrivals(lab);
        Talker download = download(lab);

        assertThat(arrivals(lab).equals(idle)).isEqualTo(covered);
        assertThat(download.received).isGreaterThan(50_000);
    }

    @ParameterizedTest
    @CsvSource({"false, 0.8, 1", "true, 0.33, 0.4"})
    void oneLastMixGetsMostOfABusyClientsPacketsOnlyWithoutEvenCover(boolean even, double least, double most) {
        var lab = new Lab(NETWORK + "covered-replies = true, even-cover = " + even);
        download(lab);
        var seen = new int[3];
        for (int last = 0; last < 3; last++) {
            int index = last;
            lab.taps.get(3 * last + 2).sending = frame -> {
                seen[index]++;
                return List.of(frame);
            };
        }
        lab.runFor(Duration.ofSeconds(20));

        assertThat(Arrays.stream(seen).max().orElseThrow()
                        / (double) Arrays.stream(seen).sum())
                .isBetween(least, most);
    }

    @Test
    void aDownloadFillsItsShareOfTheSlotsAndSurvivesLoss() {
        var lab = new Lab(COVERED);
        Talker download = download(lab);
        lab.runFor(Duration.ofSeconds(20));
        assertThat(download.received)
                .as("a third of 40 packets a second, for 20 s")
                .isBetween(350_000L, 600_000L);

        var random = new Random(1);
        lab.clientTap.sending = frame -> random.nextInt(10) == 0 ? List.of() : List.of(frame);
        lab.clientTap.receiving = lab.clientTap.sending;
        lab.runUntil(() -> download.received > 800_000 || download.isDone());
        assertThat(download.isDone() || download.corrupt).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"false, 0", "true, 5"})
    void withEvenCoverAPacketLeavesAFixedTimeAfterItsSlotBegins(boolean even, long millis) {
        var lab = new Lab(NETWORK + "even-cover = " + even);
        long before = Track.count(lab.client, "dummies-sent");
        lab.runUntil(() -> Track.count(lab.client, "dummies-sent") > before);
        Duration slot = lab.now();
        var sent = new ArrayList<Frame>();
        lab.clientTap.sending = Tap.recordingInto(sent);
        lab.runUntil(() -> !sent.isEmpty());

        assertThat(lab.now().minus(slot).toMillis() % 25).isEqualTo(millis);
    }

    @Test
    void aLinkThatSendsNothingSoonGetsNoDummies() {
        var lab = new Lab(COVERED);
        lab.runFor(Duration.ofSeconds(20));
        lab.clientTap.sending = frame -> List.of();
        assertThat(arrivals(lab)).hasSizeBetween(240, 250);
        lab.runFor(Duration.ofSeconds(1));
        assertThat(arrivals(lab)).isEmpty();
    }

    private static Talker download(Lab lab) {
        lab.mixes.forEach(mix -> mix.node()
                .ports()
                .listen(100, (stream, user) -> Talker.sending(Talker.ENDLESS).start(stream)));
        return lab.connect(Destination.anyMix(100), Talker.sending(0));
    }

    /** When frames reach the client in the next five seconds. */
    private static List<Long> arrivals(Lab lab) {
        var times = new ArrayList<Long>();
        Duration start = lab.now();
        lab.clientTap.receiving = frame -> {
            times.add(lab.now().minus(start).toNanos());
            return List.of(frame);
        };
        lab.runFor(Duration.ofSeconds(5));
        return List.copyOf(times);
    }
}
