package org.mixloom.infoservice.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mixloom.api.Board;
import org.mixloom.api.Bytes;
import org.mixloom.api.HostPort;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Source;
import org.mixloom.api.transport.SourcedLink;
import org.mixloom.api.transport.Transport;
import org.mixloom.core.internal.directory.Descriptor;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.driver.Counters;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.driver.ThreadDriver;
import org.mixloom.core.internal.link.LinkControl;
import org.mixloom.core.internal.link.Transports;
import org.mixloom.directory.internal.document.Identity;
import org.mixloom.directory.internal.document.Json;
import org.mixloom.directory.internal.document.PinnedService;
import org.mixloom.directory.internal.document.Protocol;
import org.mixloom.directory.internal.document.Signed;
import org.mixloom.directory.internal.feed.DirectoryCache;
import org.mixloom.directory.internal.feed.HttpFeed;
import org.mixloom.directory.internal.relay.DirectoryLink;
import org.mixloom.directory.internal.relay.DirectoryRelay;

/** Each end of a directory link, against another end that breaks the rules. */
class DirectoryRelayTest {
    private static final int ROOM = 100_000;
    private static final byte[] GREETING = {0, 0, 1, 0};

    private final Counters counters = new Counters();
    private Fixture net;
    private List<PinnedService> services;
    private HttpFeed entry;
    private Scope scope;
    private Transport.Acceptor port;

    record End(Optional<Source> source, AtomicBoolean closed) implements SourcedLink {
        End(int address) {
            this(
                    Optional.of(new Source(
                            Bytes.of(ByteBuffer.allocate(4).putInt(address).array()))),
                    new AtomicBoolean());
        }

        @Override
        public void wake() {}

        @Override
        public void resumeReading() {}

        @Override
        public void close() {
            closed.set(true);
        }
    }

    private static final class Idle implements LinkHandler {
        @Override
        public void opened(Link link) {}

        @Override
        public boolean received(List<Frame> frames) {
            return true;
        }

        @Override
        public List<Frame> poll(int maxBytes) {
            return List.of();
        }

        @Override
        public void closed(String cause) {}
    }

    @BeforeEach
    void start(@TempDir Path dir) throws Exception {
        net = new Fixture(dir);
        services = net.pinned(net.service(Fixture.ANY_PORT).address());
        entry = net.client(services);
        await().until(() -> entry.current().isPresent());
        var driver = net.closing(new ThreadDriver("relay"));
        scope = new Scope(driver, driver.newLane("relay"), driver.newRandom(), counters, entry.board());
        relay(entry);
    }

    private void relay(HttpFeed feed) throws Exception {
        port = portOf(net.closing(new DirectoryRelay(feed, scope, 256, ROOM)));
    }

    /** Where the clients of this relay arrive. */
    static Transport.Acceptor portOf(DirectoryRelay relay) throws Exception {
        var port = new AtomicReference<Transport.Acceptor>();
        var plain = new Transport() {
            @Override
            public Listener listen(HostPort address, KeyPair linkKey, Acceptor acceptor) {
                port.set(acceptor);
                return null;
            }

            @Override
            public void dial(HostPort address, Bytes peerKey, KeyPair linkKey, LinkHandler handler) {}

            @Override
            public void close() {}
        };
        relay.over(new Transports(plain, plain)).clientLink().listen(Fixture.ANY_PORT, null, peer -> new Idle());
        return port.get();
    }

    @AfterEach
    void stop() throws Exception {
        net.close();
    }

    @Test
    void anAddressCannotHaveTheDirectorySentWithoutEnd() {
        long served = IntStream.range(0, 1000)
                .mapToObj(unused -> new End(1))
                .filter(end -> greet(end) != null && !end.closed().get())
                .count();
        assertThat(served).isBetween(256L, 400L);
        assertThat(counters.drops()).containsEntry("directory-rate", 1000 - served);
        assertGetsTheDirectory(new End(2));
    }

    @Test
    void aFullTableOfAddressesRefusesNoNewcomer() {
        IntStream.range(0, 300).forEach(unused -> greet(new End(-2)));
        for (int address = 0; address < 65_536; address++) {
            greet(new End(address)).closed("gone");
        }
        assertGetsTheDirectory(new End(-1));
        assertThat(IntStream.range(0, 200).mapToObj(unused -> new End(-2)))
                .as("the longest unused starts afresh")
                .allMatch(end -> greet(end) != null && !end.closed().get());
    }

    private void assertGetsTheDirectory(End end) {
        LinkHandler link = greet(end);
        assertThat(end.closed()).isFalse();
        await().until(() -> link.poll(Integer.MAX_VALUE).stream()
                .anyMatch(frame -> frame.bytes().length == 5 && frame.bytes()[0] == 1));
    }

    @Test
    void aLinkHasOneRequestUnderWayAndNothingElse() {
        Frame topic = frame(2, "news".getBytes(StandardCharsets.US_ASCII));
        for (List<Frame> wrong : List.of(
                List.of(topic, topic),
                List.of(frame(1, GREETING)),
                List.of(frame(2, new byte[] {'?'})),
                List.of(new Frame(Frame.Type.DATA, 7, new byte[256])))) {
            var end = new End(1);
            LinkHandler link = greet(end);
            assertThat(end.closed()).isFalse();
            link.received(wrong);
            assertThat(end.closed()).isTrue();
        }
    }

    @Test
    void clientsThatDoNotReadTheirPostsMakeRoomForOneThatDoes() throws Exception {
        net.mix(net.alice, services).board().post("news", Bytes.of(new byte[Board.MAX_BODY_BYTES]));
        var posts = new AtomicInteger();
        await().until(() -> {
            entry.board().read("news", found -> posts.set(found.size()));
            return posts.get() > 0;
        });
        int answer = Board.MAX_BODY_BYTES * 16 / 9;
        List<End> ends =
                IntStream.range(0, 2 * ROOM / answer).mapToObj(End::new).toList();
        ends.forEach(end -> greet(end).received(List.of(frame(2, "news".getBytes(StandardCharsets.US_ASCII)))));
        await().until(() -> ends.stream().filter(end -> !end.closed().get()).count() <= ROOM / answer);
        assertThat(ends).anyMatch(end -> !end.closed().get());

        // Each newcomer overfills the room, and reads only once the relay has chosen whom to close.
        var links = new ArrayList<LinkHandler>();
        for (int newcomer = 1; newcomer <= 16; newcomer++) {
            if (!links.isEmpty()) {
                assertThat(links.get(0).poll(1))
                        .as("the first keeps reading, slowly")
                        .hasSize(1);
            }
            long closed = (long) ends.size() - ROOM / answer + newcomer;
            var end = new End(-newcomer);
            LinkHandler link = greet(end);
            links.add(link);
            link.received(List.of(frame(2, "news".getBytes(StandardCharsets.US_ASCII))));
            await().pollInterval(Duration.ofMillis(5))
                    .until(() -> counters.drops().equals(Map.of("client-too-slow", closed)));
            assertThat(end.closed()).isFalse();
            if (newcomer == 16) {
                assertThat(link.poll(Integer.MAX_VALUE).stream()
                                .mapToInt(frame -> frame.bytes().length)
                                .sum())
                        .isGreaterThan(Board.MAX_BODY_BYTES);
            }
        }
    }

    @Test
    void aClientTakesNoDirectoryThatItsServiceDidNotSign() throws Exception {
        Signed genuine = entry.cache().ballots().get(services.get(0).key());
        Protocol.DirectoryBody body = genuine.open(Protocol.DIRECTORY);
        Signed other = Signed.by(net.alice, Protocol.DIRECTORY, body);
        for (Signed forged : List.of(other, new Signed(1, genuine.key(), other.body(), other.signature()))) {
            assertThat(after(forged, Clock.systemUTC())).isEmpty();
        }
        assertThat(after(genuine, Clock.offset(Clock.systemUTC(), Duration.ofMinutes(11))))
                .isEmpty();
        assertThat(after(genuine, Clock.systemUTC())).isPresent();
    }

    @Test
    void whatAServiceShowedOneAddressGivesWayToWhatTheEntryPassesOn() throws Exception {
        List<PinnedService> pinned = List.of(new PinnedService(Fixture.ANY_PORT, net.alice.publicKey()));
        Bytes key = net.alice.publicKey();
        Path data = net.folder.resolve("victim");
        new DirectoryCache(pinned, 1, data, Clock.systemUTC()).accept(pinned.get(0), listing(net.alice, 9000, 0));
        var restarted = new DirectoryCache(pinned, 1, data, Clock.systemUTC());
        restarted.fallBack();
        assertThat(restarted
                        .current()
                        .orElseThrow()
                        .descriptors()
                        .get(net.bob.id())
                        .clientAddress()
                        .port())
                .isEqualTo(9000);
        restarted.acceptRelayed(Map.of(key, listing(net.alice, 2, 0)), List.of(key));
        assertThat(restarted
                        .current()
                        .orElseThrow()
                        .descriptors()
                        .get(net.bob.id())
                        .clientAddress()
                        .port())
                .isEqualTo(2);

        // The entry itself cannot turn the view back.
        var again = new DirectoryCache(pinned, 1, data, Clock.systemUTC());
        again.acceptRelayed(Map.of(key, listing(net.alice, 1, 0)), List.of(key));
        assertThat(again.current()
                        .orElseThrow()
                        .descriptors()
                        .get(net.bob.id())
                        .clientAddress()
                        .port())
                .isEqualTo(2);
    }

    @Test
    void oneServiceCannotFillTheLinksWithABloatedDirectory() throws Exception {
        List<Identity> signers = List.of(net.alice, net.bob, Identity.create(net.folder.resolve("carol")));
        List<PinnedService> pinned = signers.stream()
                .map(each -> new PinnedService(Fixture.ANY_PORT, each.publicKey()))
                .toList();
        var feed = net.closing(HttpFeed.silent(pinned, 2, net.folder.resolve("entry"), Clock.systemUTC()));
        for (int index = 0; index < 3; index++) {
            feed.cache().accept(pinned.get(index), listing(signers.get(index), 1, index == 2 ? 50_000 : 0));
        }
        relay(feed);
        LinkHandler link = greet(new End(1));
        List<Frame> round = await().until(() -> link.poll(Integer.MAX_VALUE), frames -> !frames.isEmpty());
        assertThat(round.stream().mapToInt(frame -> frame.bytes().length).sum()).isBetween(1000, 10_000);
        assertThat(round)
                .filteredOn(frame -> frame.bytes().length == 5 && frame.bytes()[0] == 1)
                .hasSize(2);
    }

    /** A directory with one mix, whose sequence and port are this number too. */
    private Signed listing(Identity service, int number, int padding) {
        Instant now = Instant.now();
        HostPort address = Fixture.ANY_PORT.withPort(number);
        var mix = new Descriptor(net.bob.id(), address, address, Bytes.EMPTY, Map.of(), List.of(), Instant.MAX);
        return Signed.by(
                service,
                Protocol.DIRECTORY,
                new Protocol.DirectoryBody(
                        number,
                        now,
                        now.plusSeconds(600),
                        "{}" + " ".repeat(padding),
                        List.of(new Protocol.Member(net.bob.id(), "")),
                        List.of(),
                        List.of(Signed.by(net.bob, Protocol.DESCRIPTOR, new Protocol.DescriptorBody(number, mix)))));
    }

    @Test
    void aClientEndsALinkThatAnnouncesTooMuch() {
        var end = new End(1);
        var link = new DirectoryLink(new LinkControl(), scope, entry.cache(), 256);
        link.opened(end);
        link.received(List.of(header(1, Protocol.MAX_RESPONSE_BYTES + 1)));
        assertThat(end.closed()).isTrue();
    }

    /** What a new client believes once its entry has sent this. */
    private Optional<Directory> after(Signed directory, Clock clock) throws Exception {
        var cache = new DirectoryCache(services, 1, Files.createTempDirectory(net.folder, "client"), clock);
        var link = new DirectoryLink(new LinkControl(), scope, cache, 256);
        link.opened(new End(1));
        byte[] json = Json.write(directory);
        byte[] end = Json.write(Map.of("services", List.of(services.get(0).key())));
        link.received(List.of(header(1, json.length), frame(1, json), header(2, end.length), frame(1, end)));
        await().until(link::serves);
        return cache.current();
    }

    private LinkHandler greet(End end) {
        LinkHandler link = port.accept(null);
        link.opened(end);
        link.received(List.of(frame(1, GREETING)));
        return link;
    }

    private static Frame header(int sort, int length) {
        return frame(1, ByteBuffer.allocate(5).put((byte) sort).putInt(length).array());
    }

    private static Frame frame(long channel, byte[] bytes) {
        return new Frame(Frame.Type.DUMMY, channel, bytes);
    }
}
