package org.mixloom.testkit.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.mixloom.api.Capability;
import org.mixloom.api.load.Load;
import org.mixloom.api.load.LoadContext;
import org.mixloom.api.load.LoadPlugin;
import org.mixloom.api.load.Workload;
import org.mixloom.testkit.strategy.VirtualContext;

/**
 * Checks a traffic model over one virtual minute, on a socket that takes 100 messages a second. Return {@link #tests}
 * from a {@code @TestFactory} method, with settings under which its first client sends in that time.
 */
public final class LoadContract<S extends Record> {
    private static final int MAX_MESSAGES = 200_000;

    private record Sent(int size, int replySize, long due, long at) {}

    private final LoadPlugin<S> plugin;
    private final S settings;
    private final long seed;

    /** Creates the contract for one choice of settings. */
    public LoadContract(LoadPlugin<S> plugin, S settings, long seed) {
        this.plugin = plugin;
        this.settings = settings;
        this.seed = seed;
    }

    /** Every check, as JUnit tests. */
    public List<DynamicTest> tests() {
        return List.of(
                dynamicTest("sends messages of legal sizes", this::sendsMessagesOfLegalSizes),
                dynamicTest("sends nothing before it is due", this::sendsNothingBeforeItIsDue),
                dynamicTest("asks for replies only if it says so", this::asksForRepliesOnlyIfItSaysSo),
                dynamicTest("repeats with the same seed", this::repeatsWithTheSameSeed));
    }

    /** It sends something, not without end, and within {@link LoadContext#MAX_BYTES}. */
    public void sendsMessagesOfLegalSizes() {
        assertThat(run(plugin.prepare(settings)))
                .as("the messages of a minute")
                .isNotEmpty()
                .allSatisfy(sent -> {
                    assertThat(sent.size()).as("a message's size").isBetween(1, LoadContext.MAX_BYTES);
                    assertThat(sent.replySize()).as("a reply's size").isBetween(0, LoadContext.MAX_BYTES);
                });
    }

    /** Latency counts from when a message was due, so that time lies between the start and the sending. */
    public void sendsNothingBeforeItIsDue() {
        for (Sent sent : run(plugin.prepare(settings))) {
            assertThat(sent.due())
                    .as("when a message was due, in nanoseconds from the start")
                    .isBetween(0L, sent.at());
        }
    }

    /** Without {@link Capability#DUPLEX} it may be given a network that carries no replies. */
    public void asksForRepliesOnlyIfItSaysSo() {
        if (!plugin.traits(settings).has(Capability.DUPLEX)) {
            assertThat(run(plugin.prepare(settings)).stream().anyMatch(sent -> sent.replySize() > 0))
                    .withFailMessage("a model without DUPLEX asked for a reply")
                    .isFalse();
        }
    }

    /** It takes all its time and chance from its context, and its {@link Workload} keeps nothing from run to run. */
    public void repeatsWithTheSameSeed() {
        Workload shared = plugin.prepare(settings);
        assertThat(run(shared).equals(run(shared)))
                .withFailMessage("two runs with the same seed differ")
                .isTrue();
    }

    private List<Sent> run(Workload workload) {
        var client = new Client(seed);
        client.runTimersLate(Duration.ofNanos(1000));
        Load load = workload.start(client);
        for (int step = 0; step < 6000; step++) {
            client.advance(Duration.ofMillis(10));
            if (client.taken < client.sent.size()) {
                boolean wasFull = !client.hasRoom();
                if (client.sent.get(client.taken++).replySize() > 0) {
                    load.onReply();
                }
                if (wasFull && client.hasRoom()) {
                    load.onRoom();
                }
            }
        }
        return client.sent;
    }

    private static final class Client extends VirtualContext implements LoadContext {
        final List<Sent> sent = new ArrayList<>();
        int taken;

        Client(long seed) {
            super(seed);
        }

        @Override
        public int client() {
            return 0;
        }

        @Override
        public int packetSize() {
            return 1000;
        }

        @Override
        public boolean hasRoom() {
            return sent.size() - taken < 16;
        }

        @Override
        public void send(int size, int replySize, long due) {
            if (sent.size() == MAX_MESSAGES) {
                throw new AssertionError("the model sent more than " + MAX_MESSAGES + " messages into a full socket");
            }
            sent.add(new Sent(size, replySize, due - now() + elapsed(), elapsed()));
        }
    }
}
