package org.mixloom.testkit.transport;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.LongFunction;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.LinkHandler;

/** The framework's end of a link, for tests: it sends what it is given and records all that it hears. */
public final class RecordingHandler implements LinkHandler {
    /** How long a test waits for something that must happen. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Queue<Frame> waiting = new ArrayDeque<>();
    private final List<Frame> received = new ArrayList<>();
    private final List<String> causes = new ArrayList<>();
    private final List<String> violations = new ArrayList<>();
    private @Nullable Link link;
    private @Nullable LongFunction<Frame> source;
    private long polled;
    private boolean pushingBack;

    /** Waits for a condition, looking often. */
    public static ConditionFactory eventually() {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(PATIENCE);
    }

    @Override
    public synchronized void opened(Link opened) {
        if (link != null || !causes.isEmpty()) {
            violations.add("opened twice, or after closed");
        }
        link = opened;
        opened.wake();
    }

    @Override
    public synchronized boolean received(List<Frame> frames) {
        if (link == null || !causes.isEmpty()) {
            violations.add("received before opened, or after closed");
        }
        received.addAll(frames);
        return !pushingBack;
    }

    @Override
    public synchronized List<Frame> poll(int maxBytes) {
        if (link == null) {
            violations.add("polled before opened");
        }
        var frames = new ArrayList<Frame>();
        for (int bytes = 0; bytes < maxBytes; polled++) {
            Frame frame = source == null ? waiting.poll() : source.apply(polled);
            if (frame == null) {
                break;
            }
            frames.add(frame);
            bytes += frame.bytes().length + 1;
        }
        return frames;
    }

    @Override
    public synchronized void closed(String cause) {
        if (!causes.isEmpty()) {
            violations.add("closed twice");
        }
        if (cause.isBlank() || cause.contains("127.0.0.1") || cause.contains("localhost")) {
            violations.add("the cause is empty or names an address: " + cause);
        }
        causes.add(cause);
    }

    /** Queues frames to be sent. */
    public synchronized void send(List<Frame> frames) {
        waiting.addAll(frames);
        link().wake();
    }

    /** Always has a frame to send, made from the count of those polled before it. Null stops that. */
    public synchronized void flood(@Nullable LongFunction<Frame> frames) {
        source = frames;
        link().wake();
    }

    /** Starts or stops pushing back. */
    public synchronized void pushBack(boolean value) {
        pushingBack = value;
        if (!value) {
            link().resumeReading();
        }
    }

    /** The link, which must have opened. */
    public synchronized Link link() {
        return Objects.requireNonNull(link, () -> "the link did not open: " + causes);
    }

    /** Whether the link ever opened. */
    public synchronized boolean wasOpened() {
        return link != null;
    }

    /** Whether the link has ended. */
    public synchronized boolean isClosed() {
        return !causes.isEmpty();
    }

    /** How many frames the transport has taken to send. */
    public synchronized long polled() {
        return polled;
    }

    /** How many frames have arrived. */
    public synchronized int count() {
        return received.size();
    }

    /** The frames that have arrived. */
    public synchronized List<Frame> frames() {
        return List.copyOf(received);
    }

    /** Waits until the link has opened. */
    public RecordingHandler awaitOpened() {
        eventually().until(() -> wasOpened() || isClosed());
        link();
        return this;
    }

    /** Waits until at least that many frames have arrived in all, and returns them. */
    public List<Frame> awaitFrames(int count) {
        eventually().until(this::count, arrived -> arrived >= count);
        return frames();
    }

    /** Waits until the link has ended, and returns the cause. */
    public String awaitClosed() {
        eventually().until(this::isClosed);
        synchronized (this) {
            return causes.get(0);
        }
    }

    /** The rules of {@link LinkHandler} that the transport has broken. */
    public synchronized List<String> violations() {
        return List.copyOf(violations);
    }
}
