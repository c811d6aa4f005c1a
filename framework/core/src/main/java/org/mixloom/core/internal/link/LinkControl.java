package org.mixloom.core.internal.link;

import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.Source;
import org.mixloom.api.transport.SourcedLink;

/** A handle on a link that may not have opened yet. Any thread may use it. */
public final class LinkControl {
    private final Runnable resume = this::resumeReading;
    private volatile @Nullable Link link;
    private volatile boolean closed;

    public void opened(Link opened) {
        link = opened;
        if (closed) {
            opened.close();
        } else {
            opened.wake();
        }
    }

    public boolean isOpen() {
        return link != null && !closed;
    }

    /** Empty before the link has opened. */
    public Optional<Source> source() {
        return Optional.ofNullable(link).flatMap(SourcedLink::sourceOf);
    }

    public void wake() {
        Link current = link;
        if (current != null) {
            current.wake();
        }
    }

    /** Runs {@link #wake}. All links share its class, so that a queue's call of it can be inlined. */
    public Runnable waker() {
        return this::wake;
    }

    /** Always the same object, so that a queue blocks this link only once. */
    public Runnable resume() {
        return resume;
    }

    public void close() {
        closed = true;
        ifOpened(Link::close);
    }

    private void resumeReading() {
        ifOpened(Link::resumeReading);
    }

    private void ifOpened(Consumer<Link> action) {
        Link current = link;
        if (current != null) {
            action.accept(current);
        }
    }
}
