package org.mixloom.loadgen.internal.trail;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.mixloom.api.adversary.Node;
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
