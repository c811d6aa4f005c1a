package org.mixloom.simulation.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.mixloom.api.Board;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.core.internal.directory.Descriptor;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.directory.DirectoryFeed;
import org.mixloom.core.internal.settings.NetworkSettings;

/** The information service of a simulation. Nothing is signed, and news reaches everyone after a fixed delay. */
public final class VirtualDirectory {
    private static final long DELAY = Duration.ofMillis(20).toNanos();

    private final VirtualClock clock;
    private final NetworkSettings network;
    private final List<Directory.Admitted> admitted;
    private final List<List<GlobalId>> groups;
    private final Map<GlobalId, Descriptor> descriptors = new TreeMap<>();
    private final Map<String, Map<GlobalId, Board.Post>> posts = new HashMap<>();
    private final List<Consumer<Directory>> listeners = new ArrayList<>();
    private Directory current;
    private long sequence;
    private boolean issuing;
    private boolean stopped;

    public VirtualDirectory(VirtualClock clock, NetworkSettings network, List<GlobalId> mixes) {
        this.clock = clock;
        this.network = network;
        admitted = mixes.stream()
                .map(id -> new Directory.Admitted(id, Optional.empty()))
                .toList();
        groups = Directory.group(mixes, network.topology(), network.routeLength());
        current = compose();
        renew();
    }

    /** The feed of a mix or, without an identifier, of a client. */
    public DirectoryFeed feed(Optional<GlobalId> mix) {
        return new Feed(mix);
    }

    /** Lists a mix as down, as a service does once it has not heard from it. */
    public void withdraw(GlobalId mix) {
        descriptors.remove(mix);
        issueSoon();
    }

    /** Stops or resumes issuing directories, as in an outage. */
    public void setStopped(boolean stopped) {
        this.stopped = stopped;
        issueSoon();
    }

    private void renew() {
        clock.schedule(network.directoryLifetime().toNanos() / 3, () -> {
            issueSoon();
            renew();
        });
    }

    private void issueSoon() {
        if (!issuing) {
            issuing = true;
            clock.schedule(DELAY, () -> {
                issuing = false;
                if (!stopped) {
                    current = compose();
                    listeners.forEach(listener -> listener.accept(current));
                }
            });
        }
    }

    private Directory compose() {
        // Simulated nodes are given their settings directly.
        return new Directory(
                ++sequence, clock.wallClock().plus(network.directoryLifetime()), "{}", admitted, groups, descriptors);
    }

    private final class Feed implements DirectoryFeed, Board {
        private final Optional<GlobalId> author;

        Feed(Optional<GlobalId> author) {
            this.author = author;
        }

        @Override
        public void subscribe(Consumer<Directory> listener) {
            listeners.add(listener);
            listener.accept(current);
        }

        @Override
        public void publish(Descriptor descriptor) {
            descriptors.put(descriptor.id(), descriptor);
            issueSoon();
        }

        @Override
        public Board board() {
            return this;
        }

        @Override
        public void post(String topic, Bytes body) {
            GlobalId mix =
                    author.orElseThrow(() -> new IllegalStateException("a client has no identity to sign a post with"));
            if (body.length() > MAX_BODY_BYTES) {
                throw new IllegalArgumentException("a post has at most " + MAX_BODY_BYTES + " bytes");
            }
            clock.schedule(
                    DELAY,
                    () -> posts.computeIfAbsent(topic, unused -> new TreeMap<>())
                            .put(mix, new Post(mix, topic, body)));
        }

        @Override
        public void read(String topic, Consumer<List<Post>> then) {
            clock.schedule(
                    2 * DELAY,
                    () -> then.accept(
                            List.copyOf(posts.getOrDefault(topic, Map.of()).values())));
        }
    }
}
