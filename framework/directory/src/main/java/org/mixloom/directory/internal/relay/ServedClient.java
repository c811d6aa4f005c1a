package org.mixloom.directory.internal.relay;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.mixloom.api.Board;
import org.mixloom.api.support.RateLimiter;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Source;
import org.mixloom.core.internal.driver.DropReason;
import org.mixloom.directory.internal.relay.RelayWire.Document;
import org.mixloom.directory.internal.relay.RelayWire.Sort;

/** An entry's end of a directory link. A client that falls behind skips to the newest round. */
final class ServedClient implements LinkHandler {
    /** What waits for a client, and when it last took any of that, or else when the first of it came. */
    record Backlog(ServedClient client, List<Document> documents, long stillSince) {}

    final Optional<Source> source;
    final RateLimiter allowance;

    private final DirectoryRelay relay;
    private final Link link;
    private final int frameBytes;
    private final Deque<Document> waiting = new ArrayDeque<>();
    // Of the first that waits; negative before its header.
    private int sentBytes = -1;
    private long sentRound;
    private long stillSince;
    private boolean owesPosts;
    private boolean closed;

    ServedClient(DirectoryRelay relay, Link link, Optional<Source> source, RateLimiter allowance, int frameBytes) {
        this.relay = relay;
        this.link = link;
        this.source = source;
        this.allowance = allowance;
        this.frameBytes = frameBytes;
    }

    @Override
    public void opened(Link already) {}

    @Override
    public boolean received(List<Frame> frames) {
        for (Frame frame : frames) {
            String topic = new String(frame.bytes(), StandardCharsets.US_ASCII);
            if (!RelayWire.isOn(RelayWire.BOARD, frame) || !isTopic(topic) || !takeTurn()) {
                relay.refuse(this, DropReason.UNEXPECTED_FRAME);
                return false;
            }
            relay.read(this, topic);
        }
        return true;
    }

    @Override
    public synchronized List<Frame> poll(int maxBytes) {
        var frames = new ArrayList<Frame>();
        for (int total = 0;
                !closed && (frames.isEmpty() || total < maxBytes) && (!waiting.isEmpty() || queueRound()); ) {
            Frame frame = nextFrame(waiting.element());
            frames.add(frame);
            total += frame.bytes().length;
        }
        if (!frames.isEmpty()) {
            stillSince = relay.now();
        }
        return frames;
    }

    @Override
    public void closed(String cause) {
        close();
    }

    void answer(Document posts) {
        synchronized (this) {
            if (!closed) {
                if (waiting.isEmpty()) {
                    stillSince = relay.now();
                }
                waiting.add(posts);
            }
        }
        wake();
    }

    synchronized Backlog backlog() {
        return new Backlog(this, List.copyOf(waiting), stillSince);
    }

    void wake() {
        link.wake();
    }

    synchronized void close() {
        closed = true;
        waiting.clear();
        relay.forget(this);
        link.close();
    }

    /** A client has one request under way at most. */
    private synchronized boolean takeTurn() {
        boolean free = !owesPosts;
        owesPosts = true;
        return free;
    }

    private boolean queueRound() {
        DirectoryRelay.Round round = relay.round();
        if (round.number() == sentRound) {
            return false;
        }
        round.ballots().values().stream()
                .filter(ballot -> ballot.round() > sentRound)
                .forEach(ballot -> waiting.add(ballot.document()));
        waiting.add(Document.of(Sort.END_OF_ROUND, new RelayWire.Heard(round.heard())));
        sentRound = round.number();
        return true;
    }

    private Frame nextFrame(Document document) {
        if (sentBytes < 0) {
            sentBytes = 0;
            return document.header();
        }
        byte[] part = new byte[Math.min(frameBytes, document.json().capacity() - sentBytes)];
        document.json().get(sentBytes, part);
        sentBytes += part.length;
        if (sentBytes == document.json().capacity()) {
            sentBytes = -1;
            owesPosts &= waiting.remove().sort() != Sort.POSTS;
        }
        return RelayWire.frame(RelayWire.DIRECTORY, part);
    }

    private static boolean isTopic(String text) {
        try {
            Board.checkTopic(text);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
