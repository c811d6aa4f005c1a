package org.mixloom.benchmarks.internal;

import java.io.IOException;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Board;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Hop;
import org.mixloom.api.HopHeader;
import org.mixloom.api.HostPort;
import org.mixloom.api.Message;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Transport;
import org.mixloom.core.internal.directory.Descriptor;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.directory.DirectoryFeed;
import org.mixloom.core.internal.driver.Counters;
import org.mixloom.core.internal.driver.ThreadDriver;
import org.mixloom.core.internal.link.Transports;
import org.mixloom.core.internal.node.Environment;
import org.mixloom.core.internal.node.Mix;
import org.mixloom.core.internal.node.MixAddresses;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.Resources;

/** A real mix on threads, fed packets from memory. It unwraps each, and finds no next hop for it. */
final class LoneMix implements AutoCloseable {
    private static final GlobalId SELF = new GlobalId(1, 1);
    private static final int BATCH = 32;

    private final ThreadDriver driver = new ThreadDriver("bench");
    private final Counters counters = new Counters();
    private final Semaphore resumed = new Semaphore(0);
    private final CompletableFuture<Transport.Acceptor> acceptor = new CompletableFuture<>();
    private final CompletableFuture<Descriptor> descriptor = new CompletableFuture<>();
    private final NetworkSettings network;
    private final Mix mix;
    private final LinkHandler client;

    LoneMix(NetworkSettings network, Resources resources) throws IOException {
        this.network = network;
        var wires = new Wires();
        mix = Mix.start(
                new Environment(driver, new Transports(wires, wires), wires, network, resources, counters),
                SELF,
                MixAddresses.of(new HostPort("memory", 1)));
        mix.publish();
        mix.ready().join();
        client = Objects.requireNonNull(acceptor.join().accept(null));
        client.opened(wires);
    }

    List<Frame> build(int packets) throws RefusedException {
        var scheme = (PacketRecoding<?>) network.scheme();
        var random = new SecureRandom();
        Bytes key = descriptor.join().keys().values().iterator().next();
        var frames = new ArrayList<Frame>();
        while (frames.size() < packets) {
            Message packet = Message.packet(new byte[scheme.payloadSize()]);
            packet.setRoute(
                    List.of(new Hop(SELF, key, HopHeader.NONE), new Hop(new GlobalId(2, 2), key, HopHeader.NONE)));
            scheme.wrap(packet, random);
            frames.add(new Frame(Frame.Type.DATA, 0, packet.payload()));
        }
        return frames;
    }

    /** Returns the packets a second at which all of these passed Layers 2 and 3. */
    double rate(List<Frame> frames) {
        long target = passed() + frames.size();
        long start = System.nanoTime();
        for (int from = 0; from < frames.size(); from += BATCH) {
            if (!client.received(frames.subList(from, Math.min(frames.size(), from + BATCH)))) {
                resumed.acquireUninterruptibly();
            }
        }
        while (passed() < target) {
            if (!Set.of("no-next-hop").containsAll(counters.drops().keySet())) {
                throw new IllegalStateException("packets were refused: " + counters.drops());
            }
            LockSupport.parkNanos(1_000_000);
        }
        return frames.size() * 1e9 / (System.nanoTime() - start);
    }

    @Override
    public void close() {
        mix.close();
        driver.close();
    }

    private long passed() {
        return counters.drops().getOrDefault("no-next-hop", 0L);
    }

    /** Everything outside the mix. */
    private final class Wires implements Transport, Transport.Listener, Link, DirectoryFeed, Board {
        @Override
        public Listener listen(HostPort address, KeyPair linkKey, Acceptor given) {
            acceptor.complete(given);
            return this;
        }

        @Override
        public void dial(HostPort address, Bytes peerKey, @Nullable KeyPair linkKey, LinkHandler handler) {
            throw new UnsupportedOperationException("there is no other mix");
        }

        @Override
        public int port() {
            return 1;
        }

        @Override
        public void wake() {}

        @Override
        public void resumeReading() {
            resumed.release();
        }

        @Override
        public void close() {}

        @Override
        public void subscribe(Consumer<Directory> listener) {
            descriptor.thenAccept(own -> listener.accept(new Directory(
                    1,
                    own.expires(),
                    "{}",
                    List.of(new Directory.Admitted(SELF, Optional.empty())),
                    List.of(),
                    Map.of(SELF, own))));
        }

        @Override
        public void publish(Descriptor own) {
            descriptor.complete(own);
        }

        @Override
        public Board board() {
            return this;
        }

        @Override
        public void post(String topic, Bytes body) {}

        @Override
        public void read(String topic, Consumer<List<Post>> then) {
            then.accept(List.of());
        }
    }
}
