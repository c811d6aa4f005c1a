package org.mixloom.simulation.internal.hosted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.MixInfo;
import org.mixloom.api.socket.AnonStream;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.socket.HostedAddress;
import org.mixloom.api.socket.ResetCause;
import org.mixloom.api.socket.ServicePorts;
import org.mixloom.api.socket.Sockets;
import org.mixloom.api.socket.StreamHandler;
import org.mixloom.api.support.Splice;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.directory.EntryStore;
import org.mixloom.core.internal.directory.NetworkView;
import org.mixloom.core.internal.driver.Counters;
import org.mixloom.core.internal.environment.Environment;
import org.mixloom.core.internal.hosted.HostilePeer;
import org.mixloom.core.internal.route.Routes;
import org.mixloom.core.internal.socket.stream.BlockingStream;
import org.mixloom.core.internal.socket.stream.StreamInbox;
import org.mixloom.simulation.internal.Simulation;
import org.mixloom.simulation.internal.Simulation.Running;
import org.mixloom.simulation.internal.link.Place;
import org.mixloom.simulation.internal.rig.Lab;
import org.mixloom.simulation.internal.rig.Talker;

class HostedTest {
    private static final String CASCADE = "mixes = 3, recoding.plugin = none\n";
    // With four extra channels, as on web-mixed, but with far fewer cells.
    private static final String PADDED = """
            mixes = 1, recoding { plugin = none, payload-size = 2048 }, channel-lifetime = 1m
            sender { plugin = constant-rate, interval = 200ms }, reply-sender { plugin = constant-rate, interval = 200ms }
            """;
    static final String LAYERS = """
            topology = stratified, mixes = 9, hops = 3, strict-layers = true
            recoding { plugin = none, channels = false, payload-size = 2048 }
            """;

    @ParameterizedTest
    @ValueSource(strings = {"web", "web-mixed", "loopix"})
    void aVisitorReachesTheServiceOnEachShippedNetwork(String name) throws IOException {
        String network = Files.readString(Path.of("../../config/networks", name + ".conf"));
        // Without the cryptography of packets, which would take most of the time.
        var town = new Town(network + (name.equals("loopix") ? "recoding { plugin = none, channels = false }" : ""));
        town.assertEchoes(50_000);
        assertThat(town.accepted).isEqualTo(1);
    }

    @Test
    void manyVisitsAtOnceAndALargeOneArriveWhole() {
        var town = new Town(CASCADE);
        List<Talker> visits = IntStream.range(0, 20)
                .mapToObj(n -> town.open(town.address, Town.PORT, Talker.sending(n == 0 ? 3_000_000 : 100)))
                .toList();
        town.lab.runUntil(() -> visits.stream().allMatch(Talker::isDone));
        visits.get(0).assertReceivedWhole(3_000_000);
        visits.subList(1, 20).forEach(visit -> visit.assertReceivedWhole(100));
        town.lab.runFor(Duration.ofSeconds(1));
        assertThat(town.lab.last().node().queuedBytes()
                        + town.host.node().queuedBytes()
                        + town.lab.client.node().queuedBytes())
                .isZero();
    }

    @Test
    void aVisitorWhoDoesNotReadStopsTheHost() {
        var town = new Town(CASCADE);
        var download = Talker.sending(Talker.ENDLESS);
        HostedAddress source = town.host(
                "source",
                (stream, user) -> (download.stream == null ? download : Talker.sending(100_000)).start(stream));
        Talker visitor = town.open(source, Town.PORT, Talker.sending(0).notReading());
        town.lab.runFor(Duration.ofSeconds(20));
        assertThat(download.written).isBetween(1L, 4L << 20);
        Talker second = town.open(source, Town.PORT, Talker.sending(0));
        town.lab.runUntil(second::isDone);
        second.assertReceivedWhole(100_000);
        visitor.stream.reset();
        town.lab.runUntil(() -> download.reset != null);
    }

    @Test
    void onlyTheRightSecretAndAnOfferedPortReachTheAcceptor() {
        var town = new Town(CASCADE);
        var whatTheMixKnows = new HostedAddress(town.address.id(), Bytes.of(new byte[16]));
        assertThat(town.visit(whatTheMixKnows, Town.PORT, 10).reset).isEqualTo(ResetCause.REFUSED);
        assertThat(town.visit(town.address, 22, 10).reset).isEqualTo(ResetCause.REFUSED);
        assertThat(town.accepted).isZero();
        assertThat(town.host.counters().counts()).containsKeys("hosted.wrong-secret", "hosted.no-such-port");
    }

    @Test
    void aServiceThatIsNotThereIsRefusedWithinARoundTrip() {
        var town = new Town(CASCADE);
        town.host.node().close();
        town.lab.runFor(Duration.ofMinutes(2));
        Duration start = town.lab.now();
        assertThat(town.visit(town.address, Town.PORT, 10).reset).isEqualTo(ResetCause.NO_SUCH_MIX);
        assertThat(town.lab.now().minus(start)).isLessThan(Duration.ofMillis(100));
    }

    /** Puts a corrupt service in front of the last mix's honest one. It passes hosts on, and visitors as the function says. */
    private static void corrupt(Town town, UnaryOperator<byte[]> ledTo, UnaryOperator<StreamHandler> fromHost) {
        ServicePorts ports = town.lab.last().node().ports();
        Sockets onward =
                town.lab.simulation.startClient(town.lab.options).node().sockets();
        ports.listen(70, (stream, user) -> {
            Splice caller = Splice.of(stream);
            caller.watch(() -> {
                byte[] head = caller.take(1 + HostedAddress.ID_BYTES);
                if (head != null) {
                    boolean visitor = head[0] == 2;
                    Splice honest = Splice.open(handler -> onward.openStream(
                            Destination.anyMix(Town.RENDEZVOUS), visitor ? fromHost.apply(handler) : handler));
                    honest.stream().write(visitor ? ledTo.apply(head) : head);
                    caller.join(honest);
                }
            });
            return caller;
        });
        ports.advertise(new MixInfo.Service("rendezvous", 70, List.of()));
        town.lab.runFor(Duration.ofSeconds(3));
    }

    @Test
    void aRendezvousMixThatPosesAsTheServiceIsRefused() {
        var town = new Town(CASCADE);
        HostedAddress own = town.host("impostor", (stream, user) -> Talker.echo(stream));
        corrupt(town, head -> ByteBuffer.wrap(head).put(1, own.id().toArray()).array(), UnaryOperator.identity());
        town.visit(own, Town.PORT, 10).assertReceivedWhole(10);

        Talker victim = town.visit(town.address, Town.PORT, 10);

        town.lab.runFor(Duration.ofSeconds(1));
        assertThat(victim.reset).isEqualTo(ResetCause.NO_SUCH_MIX);
        assertThat(victim.received).isZero();
        assertThat(town.lab.client.counters().counts()).containsEntry("hosted.impostors", 1L);
        assertThat(town.host.counters().counts())
                .as("the impostor never heard the secret")
                .containsKey("hosted.handshakes-failed")
                .doesNotContainKey("hosted.wrong-secret");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStreamThatTheMixCutsShortOrChangesIsReset(boolean cuts) {
        var town = new Town(CASCADE);
        corrupt(town, UnaryOperator.identity(), handler -> new StreamHandler() {
            private int passed;

            @Override
            public void onData(byte[] data) {
                passed += data.length;
                if (passed > 40_000 && cuts) {
                    handler.onEnd();
                } else {
                    data[0] ^= (byte) (passed > 40_000 ? 1 : 0);
                    handler.onData(data);
                }
            }

            @Override
            public void onWritable() {
                handler.onWritable();
            }

            @Override
            public void onEnd() {}

            @Override
            public void onReset(ResetCause cause) {}
        });
        Talker visitor = town.visit(town.address, Town.PORT, 200_000);
        assertThat(visitor.reset).isEqualTo(ResetCause.PATH_BROKEN);
        assertThat(visitor.ended || visitor.corrupt).isFalse();
    }

    @Test
    void nobodyRegistersWithoutTheKey() {
        var town = new Town(CASCADE);
        byte[] key = new Ed25519PrivateKeyParameters(assertDoesNotThrow(() -> town.secrets.get("echo")), 0)
                .generatePublicKey()
                .getEncoded();
        Talker thief = town.say("", new byte[] {1}, key, new byte[8], new byte[64]);
        town.lab.runUntil(thief::isDone);
        assertThat(town.atMixes("rendezvous.bad-signature")).isEqualTo(1);
        town.assertEchoes(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {CASCADE, LAYERS})
    void registrationsSurviveRotationAndRestarts(String network) {
        var town = new Town(network + "channel-lifetime = 1m");
        for (int step = 0; step < 5; step++) {
            town.lab.runFor(Duration.ofMillis(
                    60_000 - town.host.env().driver().wallClock().toEpochMilli() % 60_000 + 5L * step - 10));
            town.assertEchoes(10);
        }
        town.lab.runFor(Duration.ofSeconds(50));
        int ends = town.lab.sockets().ends().size();
        assertThat(town.lab.mixes.stream()
                        .mapToInt(mix -> mix.node().channels())
                        .max()
                        .orElseThrow())
                .as("no waiting stream keeps an old channel open")
                .isLessThanOrEqualTo(ends == 1 ? 3 : 2);

        for (GlobalId end : town.lab.sockets().ends()) {
            town.lab.mixes.get(town.indexOf(end)).kill();
            town.lab.startMix(town.indexOf(end), town.lab.options);
            town.startRendezvous(town.indexOf(end));
        }
        town.lab.runFor(Duration.ofSeconds(10));
        town.assertEchoes(10);

        HostedAddress before = town.address;
        town.host.kill();
        town.startHost(Optional.empty());
        assertThat(town.address).isEqualTo(before);
        Duration start = town.lab.now();
        IntStream.range(0, 6).forEach(unused -> town.assertEchoes(10));
        assertThat(town.lab.now().minus(start))
                .as("no visit went to a dead stream")
                .isLessThan(Duration.ofSeconds(10));
    }

    @Test
    void aFloodOfIdleStreamsCostsOnlyItsOwnChannel() {
        var town = new Town(CASCADE, 64, 1);
        List<Talker> flood = IntStream.range(0, 100)
                .mapToObj(n -> town.say("flood", new byte[] {2}))
                .toList();
        town.lab.runFor(Duration.ofSeconds(1));
        assertThat(flood.stream().filter(Talker::isDone).count())
                .isEqualTo(town.atMixes("rendezvous.full"))
                .isGreaterThan(40);
        town.assertEchoes(10);
        town.lab.runUntil(() -> flood.stream().allMatch(Talker::isDone));
        assertThat(town.atMixes("rendezvous.timed-out")).isPositive();
    }

    @Test
    void identifiersAndTheStreamsOfOneAreBounded() {
        var town = new Town(CASCADE, 64, 1);
        IntStream.range(0, 20).forEach(unused -> town.register(0));
        assertThat(town.atMixes("rendezvous.too-many-offers")).isEqualTo(4);
        IntStream.rangeClosed(1, 60).forEach(town::register);
        assertThat(town.atMixes("rendezvous.full")).isGreaterThan(40);
        town.assertEchoes(10);
    }

    @Test
    void aServiceIsReachedFromEveryCascade() {
        var town = new Town("mixes = 10, hops = 2, recoding.plugin = none");
        for (int entry = 0; entry < 10; entry += 2) {
            town.lab.client = town.lab.simulation.startClient(
                    town.lab.options,
                    EntryStore.inMemory(),
                    Optional.of(town.lab.simulation.mixIds().get(entry)),
                    Simulation.ENTRY_PATIENCE);
            town.lab.runUntil(town.lab.client.node().ready()::isDone);
            town.assertEchoes(5000);
        }
        assertThat(town.atMixes("rendezvous.not-here")).isZero();
        assertThat(town.atMixes("relay.streams")).isPositive();
    }

    @Test
    void offersBeyondTheRateAreRefused() {
        var town = new Town(CASCADE);
        IntStream.range(0, 500).forEach(n -> town.say("flood", new byte[] {1}));
        town.lab.runFor(Duration.ofSeconds(1));
        assertThat(town.atMixes("rendezvous.over-rate-limit")).isBetween(50L, 100L);
        town.assertEchoes(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {CASCADE, "topology = stratified, mixes = 3, recoding { plugin = none, channels = false }"})
    void handshakesThatNeverFinishKeepNoVisitorOut(String network) {
        var town = new Town(network);
        // All that this needs is the identifier, which every rendezvous mix knows.
        Runnable knock = () -> town.say("mix", new byte[] {2}, town.address.id().toArray(), new byte[] {22});
        for (int wave = 0; wave < 4; wave++) {
            IntStream.range(0, 200).forEach(n -> knock.run());
            town.lab.runFor(Duration.ofSeconds(1));
        }
        IntStream.range(0, 200).forEach(n -> knock.run());
        Duration start = town.lab.now();
        town.assertEchoes(10);
        assertThat(town.lab.now().minus(start)).isLessThan(Duration.ofSeconds(3));
        assertThat(town.atMixes("rendezvous.too-many-visitors")).isPositive();
        assertThat(town.host.counters().counts())
                .containsKey(network.equals(CASCADE) ? "hosted.handshakes-evicted" : "hosted.slowed");
    }

    @Test
    void theQuietestOfTooManyVisitsMakesRoom() {
        var town = new Town(LAYERS);
        var idle = new ArrayList<Talker>();
        for (int count = 1; count <= 32; count++) {
            idle.add(town.open(town.address, Town.PORT, Talker.sending(1).onlyAfterTheEnd()));
            town.lab.runUntil(() -> town.accepted == idle.size());
        }
        town.assertEchoes(10);
        town.lab.runFor(Duration.ofSeconds(1));
        assertThat(idle.stream().filter(Talker::isDone)).containsExactly(idle.get(0));
    }

    @Test
    void aVisitorWhoSaysEndAndStaysStillCountsAsAVisit() {
        var town = new Town("topology = stratified, mixes = 3, recoding { plugin = none, channels = false }");
        HostedAddress brief = town.host(
                "brief",
                (stream, user) -> Talker.sending(Talker.ENDLESS).stopAfter(1).start(stream));
        byte[] requestAndEnd = ByteBuffer.allocate(24)
                .put(new byte[] {1, 0, 18})
                .put(brief.secret().toArray())
                .putShort((short) Town.PORT)
                .put(new byte[] {4, 0, 0})
                .array();
        for (int count = 0; count < 33; count++) {
            var peer = HostilePeer.visitor(brief.id(), new SecureRandom(), List.of(requestAndEnd))
                    .neverEnding();
            AnonStream stream = town.lab.sockets().openStream(Destination.anyMix(Town.RENDEZVOUS), peer);
            stream.write(new byte[] {2});
            stream.write(brief.id().toArray());
            peer.start(stream);
        }
        town.lab.runFor(Duration.ofSeconds(10));
        assertThat(town.host.counters().counts()).containsEntry("hosted.visits-evicted", 1L);
        for (int honest = 0; honest < 3; honest++) {
            town.visit(brief, Town.PORT, 0).assertReceivedWhole(1);
            town.lab.runFor(Duration.ofSeconds(1));
        }
        assertThat(town.host.counters().counts())
                .as("visits that are over take no place")
                .containsEntry("hosted.visits-evicted", 2L);
    }

    @Test
    void visitorsWhoStayCannotUseUpAPaddedHostsChannels() {
        var town = new Town(PADDED, "extra-channels = 4");
        Talker busy = town.open(town.address, Town.PORT, Talker.sending(1).onlyAfterTheEnd());
        var idle = new ArrayList<Talker>();
        for (int period = 1; period <= 5; period++) {
            town.lab.runFor(Duration.ofSeconds(30));
            busy.stream.write(new byte[1]);
            busy.stream.flush();
            town.lab.runFor(Duration.ofMillis(
                    65_000 - town.host.env().driver().wallClock().toEpochMilli() % 60_000));
            town.lab.client = town.lab.simulation.startClient(town.lab.options);
            town.lab.runUntil(town.lab.client.node().ready()::isDone);
            town.assertEchoes(10);
            idle.add(town.open(town.address, Town.PORT, Talker.sending(1).onlyAfterTheEnd()));
        }
        assertThat(busy.isDone()).isFalse();
        assertThat(idle.stream().map(Talker::isDone)).containsExactly(true, true, true, false, false);
        var own = Talker.sending(10);
        own.start(town.host
                .node()
                .sockets()
                .openStream(Destination.anyMix(Lab.ECHO).isolatedBy("own"), own));
        town.lab.runUntil(own::isDone);
        own.assertReceivedWhole(10);
    }

    @Test
    void aPaddedHostServesAsManyServicesAsItsChannelsAllowAndRefusesMore() {
        var town = new Town(PADDED, "extra-channels = 4");
        List<HostedAddress> both = List.of(town.address, town.host("second", (stream, user) -> Talker.echo(stream)));
        assertThatThrownBy(() -> town.host("third", (stream, user) -> Talker.echo(stream)))
                .hasMessageContainingAll("third", "extra-channels, which is 4");
        for (int period = 0; period < 3; period++) {
            town.lab.client = town.lab.simulation.startClient(town.lab.options);
            both.forEach(each -> town.open(each, Town.PORT, Talker.sending(1).onlyAfterTheEnd()));
            town.lab.runFor(Duration.ofMillis(
                    65_000 - town.host.env().driver().wallClock().toEpochMilli() % 60_000));
            both.forEach(each -> town.visit(each, Town.PORT, 10).assertReceivedWhole(10));
        }
    }

    @Test
    void singleBytesThatWaitAreNotKeptOneToAnArray() throws IOException {
        var town = new Town(CASCADE);
        AnonStream stream = town.say("").stream;
        Splice waiting = Splice.of(stream);
        var inbox = new StreamInbox();
        List<byte[]> pieces =
                IntStream.range(0, 1000).mapToObj(n -> new byte[] {1}).toList();
        pieces.forEach(waiting::onData);
        pieces.forEach(inbox::onData);
        // What they still hold of these arrays shows as zeros.
        pieces.forEach(piece -> piece[0] = 0);
        for (byte[] taken : List.of(
                waiting.take(1000), new BlockingStream(stream, inbox).input().readNBytes(1000))) {
            assertThat(IntStream.range(0, 1000).map(index -> taken[index]).sum())
                    .isGreaterThan(990);
        }
    }

    @Test
    void aVanguardLastsAWeekAndHasOneStandIn() {
        var lab = new Lab(LAYERS);
        List<GlobalId> ids = lab.simulation.mixIds();
        var latest = new AtomicReference<Directory>();
        lab.simulation.directory().feed(Optional.empty()).subscribe(latest::set);
        lab.runFor(Duration.ofSeconds(1));
        Directory all = latest.get();
        lab.client.kill();
        lab.mixes.forEach(Running::kill);
        lab.simulation.directory().setStopped(true);
        Environment env =
                lab.simulation.clientEnvironment(lab.options, Place.ofClient(""), lab.settings, new Counters());
        Function<Set<GlobalId>, Optional<GlobalId>> secondWithout = down -> {
            var up = new HashMap<>(all.descriptors());
            up.keySet().removeAll(down);
            // New each time, as after a restart.
            var routes = new Routes(env.newScope("client"), lab.settings);
            routes.keepVanguard(new byte[48]);
            return routes.between(
                            new NetworkView(new Directory(1, Instant.MAX, "", all.admitted(), all.groups(), up)),
                            ids.get(0),
                            ids.get(2))
                    .map(route -> route.get(1));
        };
        GlobalId first = secondWithout.apply(Set.of()).orElseThrow();
        GlobalId standIn = secondWithout.apply(Set.of(first)).orElseThrow();
        assertThat(secondWithout.apply(Set.of(first, standIn))).isEmpty();

        var changes = new ArrayList<Integer>();
        GlobalId previous = first;
        for (int day = 1; day <= 70; day++) {
            lab.runFor(Duration.ofDays(1));
            GlobalId now = secondWithout.apply(Set.of()).orElseThrow();
            if (!now.equals(previous)) {
                changes.add(day);
            }
            previous = now;
        }
        assertThat(changes).hasSizeGreaterThan(2).allMatch(day -> (day - changes.get(0)) % 7 == 0);
    }
}
