package org.mixloom.transport.internal.quic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class StallWatchTest {
    private final Queue<Runnable> due = new ArrayDeque<>();
    private final List<Integer> beats = new ArrayList<>();
    private int now;
    private final StallWatch watch = new StallWatch(due::add, () -> beats.add(now));

    @Test
    void heartbeatsComeEverMoreRarelyAndEndWithTheLastReceipt() {
        watch.moved(true);
        tick(10);
        assertThat(beats).containsExactly(2, 3, 5, 9);

        watch.moved(false);
        tick(1);
        assertThat(due).isEmpty();
        assertThat(beats).hasSize(4);
    }

    @Test
    void aLinkThatMovesSendsNoneAndKeepsOneTimer() {
        for (int round = 0; round < 10; round++) {
            watch.moved(true);
            watch.moved(true);
            assertThat(due).hasSize(1);
            tick(1);
        }
        assertThat(beats).isEmpty();
    }

    private void tick(int times) {
        for (int left = times; left > 0; left--) {
            now++;
            due.remove().run();
        }
    }
}
