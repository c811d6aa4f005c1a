package org.mixloom.core.internal.mix;

import java.security.KeyPair;
import java.util.SortedMap;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.recoding.ChannelRecoding;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.recoding.Recoding;
import org.mixloom.api.transport.Transport;
import org.mixloom.core.internal.directory.NetworkView;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.node.Environment;
import org.mixloom.core.internal.queue.MemoryBudget;
import org.mixloom.core.internal.socket.PortTable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins the stages of a mix. */
public final class Pipeline<K> {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

    private final MixParts parts;
    private final KeyRing<K> keys;
    private final Links links;
    private final Mixing mixing;
    private final Exit exit;

    private Pipeline(
            Environment env,
            Scope control,
            GlobalId self,
            KeyPair linkKey,
            PortTable ports,
            Recoding<K> scheme,
            Runnable keysChanged) {
        var budget = new MemoryBudget(env.resources().memoryBudget().bytes(), control);
        var intake = new Intake(
                env.resources(), env.resources().workerCount(env.driver().cores()), scheme instanceof ChannelRecoding);
        var users = new UserDatabase(control, env.network(), env.resources().maxChannels(), intake);
        parts = new MixParts(
                env,
                control,
                scheme,
                env.network().orderedAndReliable(),
                new Placement(self, env.network().topology()),
                budget,
                intake,
                users);
        keys = new KeyRing<>(control, env.network(), scheme, env.resources().replayCapacity(), keysChanged);
        links = new Links(parts, linkKey);
        Scope sockets = env.newScope("sockets");
        Exit.Terminal terminal = scheme instanceof PacketRecoding<?> packets
                ? new PacketExit(parts, sockets, ports, packets)
                : new ChannelExit(parts, sockets, ports);
        exit = new Exit(parts, sockets, terminal);
        Scope timers = env.newScope("strategy");
        mixing = new Mixing(parts, timers, new Output(parts, timers.random(), links, exit));
        terminal.start(mixing);
        for (int index = 0; index < intake.workers(); index++) {
            new Worker<>(parts, env.newScope("worker-" + index), keys, mixing).start(scheme, index);
        }
    }

    /**
     * Builds the pipeline.
     *
     * @param control the lane for {@link #start}, {@link #follow}, {@link #publicKeys} and the callback
     */
    public static Pipeline<?> create(
            Environment env, Scope control, GlobalId self, KeyPair linkKey, PortTable ports, Runnable keysChanged) {
        return new Pipeline<>(env, control, self, linkKey, ports, env.network().scheme(), keysChanged);
    }

    public void start() {
        keys.start();
    }

    public Transport.Acceptor acceptor() {
        return links;
    }

    public void follow(NetworkView view) {
        links.follow(parts.placement().follow(view));
    }

    public SortedMap<Long, Bytes> publicKeys() {
        return keys.publicKeys();
    }

    public long queuedBytes() {
        return parts.budget().used();
    }

    public int channels() {
        return parts.users().size();
    }

    public void close() {
        long lost = mixing.close() + parts.intake().close();
        links.close();
        exit.close();
        parts.control().lane().runAndWait(keys::close);
        parts.counters().drop("shutdown", lost);
        if (lost > 0) {
            LOG.info("Dropped {} messages that were still being mixed", lost);
        }
    }
}
