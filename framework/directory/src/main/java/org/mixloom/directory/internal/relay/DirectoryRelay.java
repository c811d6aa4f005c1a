package org.mixloom.directory.internal.relay;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.KeyPair;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.HostPort;
import org.mixloom.api.support.RateLimiter;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Source;
import org.mixloom.api.transport.SourcedLink;
import org.mixloom.api.transport.Transport;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.driver.DropReason;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.link.Transports;
import org.mixloom.directory.internal.document.Protocol;
import org.mixloom.directory.internal.document.Signed;
import org.mixloom.directory.internal.document.SizeBound;
import org.mixloom.directory.internal.feed.BoardReader;
import org.mixloom.directory.internal.feed.HttpFeed;
import org.mixloom.directory.internal.relay.RelayWire.Document;
import org.mixloom.directory.internal.relay.RelayWire.Sort;
import org.mixloom.directory.internal.relay.ServedClient.Backlog;

/** Passes the services' signed directories, and the board, on to the clients of a mix. It vouches for none of it. */
public final class DirectoryRelay implements AutoCloseable {

    private static final double REQUESTS_A_SECOND = 2;
    private static final int BURST_OF_A_LINK = 32;
    private static final int BURST_OF_AN_ADDRESS = 256;
    private static final int SIZE_FACTOR = 4;
    private static final int MAX_ADDRESSES = 65_536;
    private static final long TICK_NANOS = Duration.ofSeconds(2).toNanos();

    /** A service's directory, and the number of the round that brought it. */
    record Ballot(Signed signed, Document document, long round) {}

    /** All that a client should have. */
    record Round(long number, Map<Bytes, Ballot> ballots, List<Bytes> heard) {}

    private final HttpFeed feed;
    private final Scope scope;
    private final int frameBytes;
    private final long room;
    private final BoardReader board;
    private final MirroredBallots mirrored;
    private final Consumer<Directory> listener;
    private final Set<ServedClient> clients = ConcurrentHashMap.newKeySet();
    // In the order of their last use.
    private final Map<Source, RateLimiter> addresses = new LinkedHashMap<>(16, 0.75f, true);
    private volatile Round round = new Round(0, Map.of(), List.of());

    /**
     * The scope's lane may be kept busy, since a large directory takes a while to write out.
     *
     * @param room the bytes that may wait for slow clients, apart from the current directories, which all links share
     */
    public DirectoryRelay(HttpFeed feed, Scope scope, int frameBytes, long room) {
        this.room = room;
        this.feed = feed;
        this.scope = scope;
        this.frameBytes = frameBytes;
        board = feed.newBoardReader();
        Runnable news = scope.signal(this::refresh);
        mirrored = new MirroredBallots(feed.cache(), news);
        listener = directory -> news.run();
        feed.subscribe(listener);
        scope.lane().schedule(TICK_NANOS, this::tick);
    }

    /** The transports, on which a client's link that begins with a greeting is taken from the mix and served here. */
    public Transports over(Transports plain) {
        Transport inner = plain.clientLink();
        var clientLink = new Transport() {
            @Override
            public Listener listen(HostPort address, KeyPair linkKey, Acceptor acceptor) throws IOException {
                return inner.listen(address, linkKey, peer -> {
                    LinkHandler mix = acceptor.accept(peer);
                    return mix == null || peer != null ? mix : new Switch(mix);
                });
            }

            @Override
            public void dial(HostPort address, Bytes peerKey, @Nullable KeyPair linkKey, LinkHandler handler) {
                inner.dial(address, peerKey, linkKey, handler);
            }

            @Override
            public void close() {
                inner.close();
            }
        };
        return new Transports(clientLink, plain.shared() ? clientLink : plain.mixLink());
    }

    @Override
    public void close() {
        feed.unsubscribe(listener);
        board.close();
        mirrored.close();
        clients.forEach(ServedClient::close);
    }

    Round round() {
        return round;
    }

    long now() {
        return scope.now();
    }

    void forget(ServedClient client) {
        clients.remove(client);
    }

    void refuse(ServedClient client, String reason) {
        scope.counters().drop(reason);
        client.close();
    }

    /** A client that asks too often gets no posts, as if no service could be reached. */
    void read(ServedClient client, String topic) {
        if (!client.allowance.tryTake(1, scope.now()) || !allows(client.source)) {
            scope.counters().drop("directory-rate");
            client.answer(Document.of(Sort.POSTS, new Protocol.Posts(List.of())));
            return;
        }
        board.read(topic, posts -> {
            client.answer(Document.of(
                    Sort.POSTS,
                    new Protocol.Posts(
                            posts.stream().map(BoardReader.Checked::signed).toList())));
            scope.lane().execute(this::shed);
        });
    }

    private boolean allows(Optional<Source> source) {
        if (source.isEmpty()) {
            return true;
        }
        synchronized (addresses) {
            RateLimiter allowance = addresses.computeIfAbsent(
                    source.get(), unused -> new RateLimiter(REQUESTS_A_SECOND, BURST_OF_AN_ADDRESS, scope.now()));
            if (addresses.size() > MAX_ADDRESSES) {
                addresses.remove(addresses.keySet().iterator().next());
            }
            return allowance.tryTake(1, scope.now());
        }
    }

    /** A directory that changes nothing for this mix is not announced to it, and may still matter to a client. */
    private void tick() {
        scope.lane().schedule(TICK_NANOS, this::tick);
        refresh();
        synchronized (addresses) {
            addresses.values().removeIf(allowance -> allowance.isFull(scope.now()));
        }
    }

    private void refresh() {
        Round last = round;
        long number = last.number() + 1;
        var ballots = new HashMap<Bytes, Ballot>();
        modest(mirrored.current())
                .forEach((key, signed) -> ballots.put(
                        key,
                        Optional.ofNullable(last.ballots().get(key))
                                .filter(held -> held.signed().equals(signed))
                                .orElseGet(() -> new Ballot(signed, Document.of(Sort.BALLOT, signed), number))));
        List<Bytes> heard =
                feed.cache().heard().stream().filter(ballots::containsKey).toList();
        if (!heard.equals(last.heard()) || ballots.values().stream().anyMatch(ballot -> ballot.round() == number)) {
            round = new Round(number, ballots, heard);
            shed();
            clients.forEach(ServedClient::wake);
        }
    }

    /** One service could otherwise fill the clients' links with padding, until they gave up and came to ask it. */
    private Map<Bytes, Signed> modest(Map<Bytes, Signed> directories) {
        long usual = directories.values().stream()
                .mapToLong(signed -> signed.body().length())
                .sorted()
                .limit(feed.cache().quorum())
                .max()
                .orElse(0);
        Set<GlobalId> admitted = feed.current().stream()
                .flatMap(directory -> directory.admitted().stream())
                .map(Directory.Admitted::id)
                .collect(Collectors.toSet());
        var bound = new SizeBound(SIZE_FACTOR * usual, admitted);
        directories.values().removeIf(signed -> !bound.fits(signed));
        return directories;
    }

    /** Closes the links whose documents no longer fit: those that have gone longest without reading. */
    private void shed() {
        Set<Document> counted = Collections.newSetFromMap(new IdentityHashMap<>());
        round.ballots().values().forEach(ballot -> counted.add(ballot.document()));
        long bytes = 0;
        List<Backlog> freshestFirst = clients.stream()
                .map(ServedClient::backlog)
                .filter(backlog -> !backlog.documents().isEmpty())
                .sorted(Comparator.comparingLong(Backlog::stillSince).reversed())
                .toList();
        for (Backlog backlog : freshestFirst) {
            List<Document> own = backlog.documents().stream()
                    .filter(document -> !counted.contains(document))
                    .toList();
            long more = own.stream()
                    .mapToLong(document -> document.json().capacity())
                    .sum();
            if (bytes + more > room) {
                refuse(backlog.client(), DropReason.CLIENT_TOO_SLOW);
            } else {
                bytes += more;
                counted.addAll(own);
            }
        }
    }

    /** Leaves a link with the mix unless its first frame, a token's proof aside, is a greeting. */
    private final class Switch implements LinkHandler {
        private volatile LinkHandler handler;
        private volatile @Nullable Link undecided;
        private boolean ended;

        Switch(LinkHandler mix) {
            handler = mix;
        }

        @Override
        public void opened(Link link) {
            undecided = link;
            handler.opened(link);
        }

        @Override
        public boolean received(List<Frame> frames) {
            Link link = undecided;
            for (int index = 0; link != null && index < frames.size(); index++) {
                Frame frame = frames.get(index);
                if (RelayWire.isOn(RelayWire.DIRECTORY, frame)) {
                    undecided = null;
                    return takeOver(link, frame.bytes()) && handler.received(frames.subList(index + 1, frames.size()));
                } else if (!RelayWire.isOn(0, frame)) {
                    undecided = null;
                    break;
                }
            }
            return handler.received(frames);
        }

        @Override
        public List<Frame> poll(int maxBytes) {
            return handler.poll(maxBytes);
        }

        @Override
        public synchronized void closed(String cause) {
            ended = true;
            handler.closed(cause);
        }

        private synchronized boolean takeOver(Link link, byte[] greeting) {
            int wanted = greeting.length < Integer.BYTES
                    ? 0
                    : ByteBuffer.wrap(greeting).getInt();
            Optional<Source> source = SourcedLink.sourceOf(link);
            if (ended || wanted < RelayWire.LEAST_FRAME_BYTES || !allows(source)) {
                scope.counters()
                        .drop(wanted < RelayWire.LEAST_FRAME_BYTES ? DropReason.UNEXPECTED_FRAME : "directory-rate");
                link.close();
                return false;
            }
            var client = new ServedClient(
                    DirectoryRelay.this,
                    link,
                    source,
                    new RateLimiter(REQUESTS_A_SECOND, BURST_OF_A_LINK, scope.now()),
                    Math.min(wanted, frameBytes));
            LinkHandler mix = handler;
            handler = client;
            mix.closed("it is a directory link");
            clients.add(client);
            link.wake();
            return true;
        }
    }
}
