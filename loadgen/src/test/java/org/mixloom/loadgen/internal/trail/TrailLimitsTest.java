package org.mixloom.loadgen.internal.trail;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.mixloom.api.Message;
import org.mixloom.api.adversary.Node;
import org.mixloom.api.measure.Findings;
import org.mixloom.api.measure.Measure;
import org.mixloom.api.measure.MixPool;
import org.mixloom.api.measure.Trail;
import org.mixloom.loadgen.internal.traffic.MessageHead;

class TrailLimitsTest {
    private static final byte[] MEBIBYTE = new byte[1 << 20];

    @Test
    void theOldestMessageOnALinkIsForgotten() {
        var links = new InFlight(true);
        for (int channel = 1; channel <= 64; channel++) {
            links.put(channel, MEBIBYTE, new Journey(Node.client(1), channel, false));
        }

        assertThat(links.take(1, MEBIBYTE)).isNull();
        assertThat(links.take(2, MEBIBYTE)).isNotNull();
    }

    @Test
    void theOldestMessageInAMixIsForgotten() {
        var dropped = new ArrayList<Trail>();
        var measure = new Measure() {
            @Override
            public void dropped(MixPool pool, Trail message) {
                dropped.add(message);
            }

            @Override
            public void report(Findings findings) {}
        };
        var tracker = new Tracker(() -> 0, measure, List.of(), true, 3);
        List<Message> messages =
                Stream.generate(() -> Message.packet(new byte[8])).limit(4).toList();
        messages.forEach(message -> tracker.arrived(Node.mix(1), message, 0));

        tracker.dropped(null, messages.get(0));
        assertThat(dropped).isEmpty();
        messages.forEach(message -> tracker.dropped(null, message));
        assertThat(dropped).hasSize(3);
    }

    @Test
    void theOldestMessagePastTheLastMixIsForgotten() {
        var exits = new Exits();
        for (int client = 1; client <= 16; client++) {
            exits.add(Node.mix(1), new Journey(Node.client(client), client, false), MEBIBYTE);
        }

        assertThat(exits.find(Node.mix(1), ofClient(0))).isNull();
        assertThat(exits.find(Node.mix(1), ofClient(1))).isNotNull();
    }

    private static MessageHead ofClient(int index) {
        return new MessageHead(MessageHead.Type.REQUEST, index, 0, 64, 0, 0);
    }
}
