package org.mixloom.core.internal.client;

import java.util.ArrayList;
import java.util.List;
import org.mixloom.api.Direction;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.core.internal.link.LinkControl;
import org.mixloom.core.internal.link.Shortcut;
import org.mixloom.core.internal.queue.Drain;
import org.mixloom.core.internal.queue.LayerQueue;

/** A client's end of one link to its entry, with a queue in each direction. */
final class EntryLink implements LinkHandler {
    /** Hears of the link on the client's lane. */
    interface Listener {
        void opened(EntryLink link);

        void received(List<Frame> frames);

        void closed(EntryLink link);
    }

    private final ClientParts parts;
    private final LinkControl control;
    private final Listener listener;
    private final LayerQueue<Frame> requests;
    private final LayerQueue<Frame> replies;
    private final int replySize;
    private final Shortcut shortcut;

    EntryLink(ClientParts parts, LinkControl control, Listener listener) {
        this.parts = parts;
        this.control = control;
        this.listener = listener;
        long capacity = parts.env().resources().queueSize().bytes();
        requests = new LayerQueue<>(capacity, frame -> frame.bytes().length);
        replies = new LayerQueue<>(capacity, frame -> frame.bytes().length);
        replySize = parts.scheme().size(Direction.REPLY, 0);
        shortcut = new Shortcut(parts.env().driver(), parts.network());
        requests.consumedBy(control::wake);
        Drain.start(replies, parts.scope().lane(), this::handOver);
    }

    boolean isOpen() {
        return control.isOpen();
    }

    boolean hasRoom(Runnable wake) {
        return requests.hasRoom(wake);
    }

    void send(List<Frame> frames) {
        if (!requests.put(frames)) {
            parts.counters().drop("link-down", frames.size());
        }
    }

    @Override
    public void opened(Link link) {
        control.opened(link);
        parts.scope().lane().execute(() -> listener.opened(this));
    }

    @Override
    public boolean received(List<Frame> frames) {
        shortcut.handOver(control, frames.size() * replySize, () -> replies.put(frames));
        return replies.hasRoom(control.resume());
    }

    @Override
    public List<Frame> poll(int maxBytes) {
        return requests.takeOrWakeAll(maxBytes);
    }

    @Override
    public void closed(String cause) {
        control.close();
        parts.counters().drop("link-down", requests.close());
        parts.scope().lane().execute(() -> {
            handOver(replies.take(Integer.MAX_VALUE));
            listener.closed(this);
        });
    }

    private void handOver(List<Frame> frames) {
        var wanted = new ArrayList<Frame>(frames.size());
        for (Frame frame : frames) {
            if (frame.bytes().length != replySize) {
                parts.counters().drop("bad-size");
            } else if (frame.type() != Frame.Type.DUMMY) {
                wanted.add(frame);
            }
        }
        listener.received(wanted);
    }
}
