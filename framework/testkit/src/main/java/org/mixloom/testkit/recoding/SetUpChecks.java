package org.mixloom.testkit.recoding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mixloom.testkit.recoding.Checks.assertRefused;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.mixloom.api.Bytes;
import org.mixloom.api.Direction;
import org.mixloom.api.recoding.ChannelRecoding;
import org.mixloom.api.recoding.RefusedException;

/** What {@link RecodingContract} asks of a channel's set-up. */
final class SetUpChecks {
    private SetUpChecks() {}

    static void isUnlinkableAndAcceptedOnce(TestRoute<?> route) throws RefusedException {
        var scheme = (ChannelRecoding<?>) route.scheme();
        var all = new ArrayList<byte[]>();
        for (int round = 0; round < 2; round++) {
            var channel = new TestChannel(route);
            List<byte[]> cells = channel.coder().setUp();
            for (int position = 0; position < route.length(); position++) {
                int at = position;
                List<byte[]> input = cells;
                assertThat(input).as("the set-up cells on link %d", at).hasSize(scheme.setUpCells());
                all.addAll(input);
                cells = channel.setUp(at, input);
                assertRefused("a set-up replayed as a new channel", () -> new TestChannel(route).setUp(at, input));
                assertRefused("an extra set-up cell", () -> channel.setUp(at, input.subList(0, 1)));
            }
            assertThat(cells).as("what the last mix makes of a set-up").hasSize(1);
        }
        Checks.assertNoCommonRun(all);
    }

    /** A changed bit is refused at once, or lay in padding: then the mix forwards the very bytes that it would have. */
    static void forwardsNoChange(Supplier<TestRoute<?>> twins) throws RefusedException {
        TestRoute<?> sample = twins.get();
        int count = ((ChannelRecoding<?>) sample.scheme()).setUpCells();
        for (int link = 0; link < sample.length(); link++) {
            int size = sample.scheme().size(Direction.REQUEST, link);
            List<Bytes> expected = forwarded(twins.get(), link, cells -> {}).orElseThrow();
            int refused = 0;
            for (int place : Checks.places(count * size)) {
                int index = place / size;
                Optional<List<Bytes>> actual = forwarded(
                        twins.get(), link, cells -> cells.set(index, Checks.flipped(cells.get(index), place % size)));
                if (actual.isEmpty()) {
                    refused++;
                } else if (!actual.get().isEmpty()) {
                    assertThat(actual.get())
                            .as("what follows a change at byte %d on link %d", place, link)
                            .isEqualTo(expected);
                }
            }
            assertThat(refused)
                    .as("the changed set-ups refused on link %d", link)
                    .isPositive();
        }
    }

    static void survivesJunk(TestRoute<?> route) throws RefusedException {
        int count = ((ChannelRecoding<?>) route.scheme()).setUpCells();
        for (int position = 0; position < route.length(); position++) {
            int at = position;
            for (byte[] junk : Checks.junk(route.scheme().size(Direction.REQUEST, at), route.random())) {
                var channel = new TestChannel(route);
                assertRefused("a set-up of junk", () -> channel.setUp(at, Collections.nCopies(count + 1, junk)));
            }
        }
        Flow.channelRequests(route).trace(route.payload());
    }

    /** What the mix after that link forwards, or nothing if it refuses. */
    private static Optional<List<Bytes>> forwarded(TestRoute<?> route, int link, Consumer<List<byte[]>> change)
            throws RefusedException {
        var channel = new TestChannel(route);
        List<byte[]> cells = new ArrayList<>(channel.coder().setUp());
        for (int position = 0; position < link; position++) {
            cells = channel.setUp(position, cells);
        }
        change.accept(cells);
        try {
            return Optional.of(
                    channel.setUp(link, cells).stream().map(Bytes::of).toList());
        } catch (RefusedException e) {
            return Optional.empty();
        }
    }
}
