package org.mixloom.testkit.strategy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.mixloom.api.Direction;
import org.mixloom.api.strategy.Sender;
import org.mixloom.api.strategy.SenderContext;
import org.mixloom.api.strategy.SenderPlugin;

/** Runs one sender in virtual time, in Layer 4's place, and records what it sends. */
public final class SenderHarness extends VirtualContext implements SenderContext {
    /** What a message carried. */
    public enum Content {
        PAYLOAD,
        DUMMY,
        LOOP
    }

    /**
     * A message that left.
     *
     * @param at when, on the scale of {@link VirtualContext#elapsed}
     * @param waited for a payload, the nanoseconds since its first byte was written
     */
    public record Sent(Content content, long at, long waited) {}

    private final Direction direction;
    private final Deque<Long> written = new ArrayDeque<>();
    private final List<Sent> sent = new ArrayList<>();
    private final Sender sender;
    private boolean lastIsPartial;
    private boolean windowOpen = true;

    /** Creates the sender of a client ({@link Direction#REQUEST}) or of the last mix. */
    public <S extends Record> SenderHarness(SenderPlugin<S> plugin, S settings, Direction direction, long seed) {
        super(seed);
        this.direction = direction;
        sender = plugin.create(settings, this);
    }

    /** Writes up to the end of a payload, or flushes the one begun. */
    public void writeFull() {
        write(false);
    }

    /** Writes a few bytes, which leave the last payload part-filled. */
    public void writePartial() {
        write(true);
    }

    /** Closes or opens the window. While it is closed the backlog is empty, whatever has been written. */
    public void setWindowOpen(boolean open) {
        windowOpen = open;
        if (open) {
            sender.backlogChanged();
        }
    }

    /** Tells the sender that a message came from the other end. */
    public void receive(boolean dummy) {
        sender.received(dummy);
    }

    /** How many payloads have been begun and not sent. */
    public int unsent() {
        return written.size();
    }

    /** All that has left, in order. */
    public List<Sent> sent() {
        return Collections.unmodifiableList(sent);
    }

    /** All that has left with this content, in order. */
    public List<Sent> sent(Content content) {
        return sent.stream().filter(message -> message.content() == content).toList();
    }

    @Override
    public Direction direction() {
        return direction;
    }

    @Override
    public Backlog backlog() {
        if (!windowOpen || written.isEmpty()) {
            return Backlog.EMPTY;
        }
        return written.size() == 1 && lastIsPartial ? Backlog.PARTIAL : Backlog.READY;
    }

    @Override
    public boolean send() {
        if (backlog() == Backlog.EMPTY) {
            return false;
        }
        sent.add(new Sent(Content.PAYLOAD, elapsed(), elapsed() - written.remove()));
        return true;
    }

    @Override
    public void dummy() {
        sent.add(new Sent(Content.DUMMY, elapsed(), 0));
    }

    @Override
    public void loop() {
        sent.add(new Sent(Content.LOOP, elapsed(), 0));
    }

    private void write(boolean partial) {
        if (written.isEmpty() || !lastIsPartial) {
            written.add(elapsed());
        }
        lastIsPartial = partial;
        sender.backlogChanged();
    }
}
