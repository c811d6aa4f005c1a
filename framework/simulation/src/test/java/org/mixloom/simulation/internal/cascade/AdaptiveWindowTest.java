package org.mixloom.simulation.internal.cascade;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.mixloom.core.internal.client.Client;
import org.mixloom.core.internal.settings.Resources;
import org.mixloom.simulation.internal.Simulation.NodeOptions;
import org.mixloom.simulation.internal.Simulation.Running;
import org.mixloom.simulation.internal.rig.Echo;
import org.mixloom.simulation.internal.rig.Lab;
import org.mixloom.simulation.internal.rig.Talker;
import org.mixloom.simulation.internal.rig.Track;

/** Three mixes with 25 ms between hosts, in virtual time. {@code -Dstreams.report=true} prints the figures. */
class AdaptiveWindowTest {
    private static final boolean ADAPTIVE = !Boolean.getBoolean("streams.fixed-window");
    private static final String NETWORK =
            "recoding.plugin = none\n" + (ADAPTIVE ? "adaptive-window = true, channel-window = 8MiB" : "");
    private static final String EVERY_LINK = "delay = 25ms";

    @Test
    void anEchoBesideADownloadOnASlowLineIsHardlyLater() {
        Track track = track("hop = 0, delay = 25ms, bandwidth-mbit = 10");
        var echo = new Echo(track, track.client());
        double idle = echo.millis(1).get(0);
        Talker bulk = track.download(track.client(), Talker.ENDLESS);
        track.runFor(Duration.ofSeconds(3));

        var meter = new Meter(track, List.of(bulk));
        List<Double> times = echo.millis(80);

        report("beside a download at 10 Mbit/s", idle, times, meter.share(10));
        assertThat(times.get(75)).isLessThan(idle + 50);
        assertThat(meter.share(10)).isGreaterThan(0.85);
    }

    @Test
    void largeRepliesMakeTheQueueNoLonger() {
        var track = Track.withoutCryptography(
                NETWORK + "\nrecoding { plugin = hybrid-channel, reply-payload-size = 8192 }",
                1,
                EVERY_LINK,
                "hop = 0, delay = 25ms, bandwidth-mbit = 10");
        var echo = new Echo(track, track.client());
        double idle = echo.millis(2).get(0);
        Talker bulk = track.download(track.client(), Talker.ENDLESS);
        track.runFor(Duration.ofSeconds(3));

        var meter = new Meter(track, List.of(bulk));
        List<Double> times = echo.millis(40);

        report("with replies of 8 KiB", idle, times, meter.share(10));
        assertThat(times.get(35)).isLessThan(idle + 40);
        assertThat(meter.share(10)).isGreaterThan(0.85);
    }

    @Test
    void anUploadWhoseCreditComesInLargeCellsTakesOverASlowLink() {
        var track = Track.withoutCryptography(
                NETWORK + "\nrecoding { plugin = hybrid-channel, payload-size = 1024, reply-payload-size = 4096 }",
                1,
                EVERY_LINK,
                "hop = 2, delay = 25ms, bandwidth-mbit = 3");
        Talker atMix = Talker.sending(0);
        track.join(track.client(), Talker.sending(Talker.ENDLESS), atMix);
        Running<Client> other = track.addClient();
        track.join(other, Talker.sending(Talker.ENDLESS), Talker.sending(0));
        track.runFor(Duration.ofSeconds(12));
        other.kill();
        track.runFor(Duration.ofSeconds(2));

        var meter = new Meter(track, List.of(atMix));
        track.runFor(Duration.ofSeconds(4));

        assertThat(meter.share(3)).isGreaterThan(0.85);
    }

    @Test
    void measuringTheRoundTripAnewCostsLittleAndCreditIsRare() {
        Track track = track("hop = 0, delay = 25ms, bandwidth-mbit = 3");
        Talker bulk = track.download(track.client(), Talker.ENDLESS);
        track.runFor(Duration.ofSeconds(3));
        var requests = new AtomicLong();
        track.tap.sending = frame -> {
            requests.addAndGet(frame.bytes().length);
            return List.of(frame);
        };

        var meter = new Meter(track, List.of(bulk));
        track.runFor(Duration.ofSeconds(20));

        assertThat(meter.share(3)).isGreaterThan(0.95);
        assertThat(requests.get()).isLessThan((bulk.received - meter.before()) / 6);
    }

    @Test
    void whoStartsBehindAQueueDoesNotKeepTheLinkAndWhoStaysGetsItBack() {
        Track track = track("hop = 2, delay = 25ms, bandwidth-mbit = 4");
        Talker stays = track.download(track.client(), Talker.ENDLESS);
        track.runFor(Duration.ofSeconds(3));
        List<Talker> visitors = IntStream.range(0, 3)
                .mapToObj(unused -> track.download(track.addClient(), Talker.ENDLESS))
                .toList();
        track.runFor(Duration.ofSeconds(10));
        List<Meter> each =
                visitors.stream().map(one -> new Meter(track, List.of(one))).toList();
        track.runFor(Duration.ofSeconds(5));
        assertThat(each).allSatisfy(one -> assertThat(one.share(4)).isBetween(0.1, 0.5));

        track.clients.stream().skip(1).forEach(Running::kill);
        track.runFor(Duration.ofSeconds(3));
        var alone = new Meter(track, List.of(stays));
        track.runFor(Duration.ofSeconds(3));

        assertThat(alone.share(4)).isGreaterThan(0.85);
    }

    @Test
    void aQuietStreamGoesBeforeTwentyBusyOnesOfItsChannel() {
        Track track = track("hop = 0, delay = 25ms, bandwidth-mbit = 4");
        var echo = new Echo(track, track.client());
        double idle = echo.millis(1).get(0);
        List<Talker> bulk = IntStream.range(0, 20)
                .mapToObj(unused -> track.download(track.client(), Talker.ENDLESS))
                .toList();
        track.runFor(Duration.ofSeconds(3));

        var meter = new Meter(track, bulk);
        List<Double> times = echo.millis(20);

        report("beside twenty downloads at 4 Mbit/s", idle, times, meter.share(4));
        // Waiting for the turns of the others would take 650 ms.
        assertThat(times.get(18)).isLessThan(idle + 60);
    }

    @Test
    void aDownloadRecoversWhenItsPathGetsLonger() {
        Track track = track("hop = 0, delay = 25ms, bandwidth-mbit = 4");
        Talker bulk = track.download(track.client(), Talker.ENDLESS);
        track.runFor(Duration.ofSeconds(3));

        track.tap.sending = frame -> {
            track.simulation.clock().schedule(Duration.ofMillis(200).toNanos(), () -> track.tap.inject(List.of(frame)));
            return List.of();
        };
        track.runFor(Duration.ofSeconds(20));
        var meter = new Meter(track, List.of(bulk));
        track.runFor(Duration.ofSeconds(10));

        assertThat(meter.share(4)).isGreaterThan(0.8);
    }

    @Test
    void anotherUsersEchoPassesFourDownloadsAtASlowMix() {
        Track track = track("hop = 2, delay = 25ms, bandwidth-mbit = 4");
        var echo = new Echo(track, track.addClient());
        double idle = echo.millis(1).get(0);
        List<Talker> bulk = IntStream.range(0, 4)
                .mapToObj(unused -> track.download(track.client(), Talker.ENDLESS))
                .toList();
        track.runFor(Duration.ofSeconds(3));

        var meter = new Meter(track, bulk);
        List<Double> times = echo.millis(80);

        report("behind a mix at 500 kB/s", idle, times, meter.share(4));
        assertThat(times.get(75)).isLessThan(idle + 100);
        assertThat(meter.share(4)).isGreaterThan(0.85);
    }

    @Test
    void usersWhoComeOneByOneShareALinkAndItsQueueDoesNotCreep() {
        Track track = track("hop = 2, delay = 25ms, bandwidth-mbit = 4");
        var echo = new Echo(track, track.client());
        double idle = echo.millis(1).get(0);
        var bulk = new ArrayList<Talker>();
        for (int user = 0; user < 6; user++) {
            bulk.add(track.download(track.addClient(), Talker.ENDLESS));
            track.runFor(Duration.ofMillis(3300));
        }
        track.runFor(Duration.ofSeconds(30));

        var all = new Meter(track, bulk);
        List<Meter> each =
                bulk.stream().map(one -> new Meter(track, List.of(one))).toList();
        List<Double> times = echo.millis(40);

        report("among six users at 500 kB/s", idle, times, all.share(4));
        assertThat(times.get(37)).isLessThan(idle + 100);
        assertThat(all.share(4)).isGreaterThan(0.85);
        assertThat(each).allSatisfy(one -> assertThat(6 * one.share(4)).isBetween(0.7, 1.3));
    }

    @Test
    void aDownloadTakesOverALongPathThatNeedsMoreThanAMebibyte() {
        var track = new Track(NETWORK + "\nmixes = 1", 1, "delay = 250ms, bandwidth-mbit = 30");

        assertThat(fills(track, 30, 8)).isGreaterThan(0.8);
    }

    /** The line may have become slow meanwhile, and would then need seconds for the old window. */
    @Test
    void afterAPauseALargeWindowBeginsWithAMebibyteAndSoonGrowsBack() {
        var track = Track.withoutCryptography(
                NETWORK + "\nmixes = 1, recoding { plugin = hybrid-channel, reply-payload-size = 4096 }",
                1,
                "delay = 250ms, bandwidth-mbit = 50");
        Talker first = track.download(track.client(), 20_000_000);
        track.runUntil(() -> first.received == 20_000_000);
        track.runFor(Duration.ofSeconds(3));

        List<Talker> next = IntStream.range(0, 80)
                .mapToObj(unused -> track.download(track.client(), Talker.ENDLESS))
                .toList();
        track.runUntil(() -> Meter.total(next) > 0);
        track.runFor(Duration.ofMillis(450));
        assertThat(Meter.total(next)).isBetween(900_000L, 1_100_000L);
        track.runFor(Duration.ofMillis(1500));
        var meter = new Meter(track, next);
        track.runFor(Duration.ofSeconds(1));
        assertThat(meter.share(50)).isGreaterThan(0.8);
    }

    @Test
    void anUploadDoesNotShowTheErrorOfItsClientsClock() {
        List<Long> punctual = uploadedByTenths(Duration.ZERO);

        assertThat(punctual.get(punctual.size() - 1)).isGreaterThan(500_000);
        assertThat(uploadedByTenths(Duration.ofMillis(3700))).isEqualTo(punctual);
    }

    @Test
    void aChannelHasNoMoreInFlightThanItsShareOfTheMemoryBudget() {
        var track = new Track(NETWORK + "\nmixes = 1", 1, "delay = 500ms");
        Running<Client> small = start(track, NodeOptions.of(Lab.BINDER.bind(Resources.class, "memory-budget = 12MiB")));
        Talker atMix = Talker.sending(0);
        track.join(small, Talker.sending(Talker.ENDLESS), atMix);
        track.runFor(Duration.ofSeconds(8));
        long before = atMix.received;

        track.runFor(Duration.ofSeconds(2));

        assertThat((atMix.received - before) / 2).isBetween(500_000L, 1L << 20);
    }

    @Test
    @EnabledIfSystemProperty(named = "streams.report", matches = "true")
    void aDownloadFillsAFastPath() {
        assertThat(fills(track("hop = 0, delay = 25ms, bandwidth-mbit = 200"), 200, 4))
                .isGreaterThan(0.8);
    }

    private static List<Long> uploadedByTenths(Duration clockError) {
        var track = new Track(NETWORK + "\nmixes = 1", 1, "delay = 50ms, bandwidth-mbit = 1");
        var options = NodeOptions.of(Lab.BINDER.bind(Resources.class, "")).aheadBy(clockError);
        Talker atMix = Talker.sending(0);
        track.join(start(track, options), Talker.sending(Talker.ENDLESS), atMix);
        var received = new ArrayList<Long>();
        while (received.size() < 120) {
            track.runFor(Duration.ofMillis(100));
            received.add(atMix.received);
        }
        return received;
    }

    private static Running<Client> start(Track track, NodeOptions options) {
        Running<Client> client = track.simulation.startClient(options);
        track.runUntil(client.node().ready()::isDone);
        return client;
    }

    private static double fills(Track track, double mbit, int warmUp) {
        Talker bulk = track.download(track.client(), Talker.ENDLESS);
        track.runFor(Duration.ofSeconds(warmUp));
        var meter = new Meter(track, List.of(bulk));
        track.runFor(Duration.ofSeconds(10));
        report("alone at " + mbit + " Mbit/s", 0, List.of(0.0), meter.share(mbit));
        assertThat(bulk.corrupt).isFalse();
        return meter.share(mbit);
    }

    private static Track track(String bottleneck) {
        return new Track(NETWORK, 1, EVERY_LINK, bottleneck);
    }

    private static void report(String what, double idle, List<Double> sorted, double share) {
        if (Boolean.getBoolean("streams.report")) {
            System.out.printf(
                    "window: %s: idle %.0f ms, median %.0f, 95th percentile %.0f, worst %.0f; share %.3f%n",
                    what,
                    idle,
                    sorted.get(sorted.size() / 2),
                    sorted.get((sorted.size() - 1) * 95 / 100),
                    sorted.get(sorted.size() - 1),
                    share);
        }
    }

    /** What some readers have received since it was made. */
    private record Meter(Track track, List<Talker> readers, long since, long before) {
        Meter(Track track, List<Talker> readers) {
            this(track, readers, track.now(), total(readers));
        }

        /** As a share of the link's raw rate, so that all headers count against it. */
        double share(double mbit) {
            return 8e3 * (double) (total(readers) - before) / (double) (track.now() - since) / mbit;
        }

        private static long total(List<Talker> readers) {
            return readers.stream().mapToLong(reader -> reader.received).sum();
        }
    }
}
