package org.mixloom.strategy.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mixloom.api.Direction.REPLY;
import static org.mixloom.api.Direction.REQUEST;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mixloom.api.User;
import org.mixloom.testkit.strategy.StrategyHarness;
import org.mixloom.testkit.strategy.StrategyHarness.Dummy;
import org.mixloom.testkit.strategy.StrategyHarness.Release;

class RoundsTest {
    private static final Strategies USUAL = Strategies.USUAL;
    private static final long SECOND = 1_000_000_000;

    static List<Configured<?>> both() {
        return List.of(USUAL.synchronousBatch(20_000), USUAL.dlpa(20_000));
    }

    private static void burst(StrategyHarness mix, User user, int cells) {
        for (int i = 0; i < cells; i++) {
            mix.cell(user, REQUEST);
        }
    }

    private static List<Long> framesOn(User user, StrategyHarness mix) {
        List<Long> times = new ArrayList<>();
        mix.releases().stream()
                .filter(release -> release.arrival().message().user() == user)
                .forEach(release -> times.add(release.at()));
        mix.dummies().stream().filter(dummy -> dummy.user() == user).forEach(dummy -> times.add(dummy.at()));
        Collections.sort(times);
        return times;
    }

    @ParameterizedTest
    @MethodSource("both")
    void busyAndIdleChannelsLookAlikeAndNoCellWaitsPastTheBound(Configured<?> strategy) {
        var mix = strategy.start(1);
        var users = IntStream.range(0, 4).mapToObj(i -> mix.join(REQUEST)).toList();
        for (int i = 0; i < 500; i++) {
            mix.advancePoisson(3);
            int sender = mix.random().nextInt(3);
            burst(mix, users.get(sender), sender == 0 ? 5 : 1);
        }
        mix.drain();
        assertThat(users)
                .allSatisfy(
                        user -> assertThat(framesOn(user, mix)).isNotEmpty().isEqualTo(framesOn(users.get(0), mix)));
        assertThat(mix.releases()).allMatch(release -> release.delay() <= SECOND);
    }

    @ParameterizedTest
    @MethodSource("both")
    void aDownloadBesideAnIdleChannelWaitsOnlyOnce(Configured<?> strategy) {
        var mix = strategy.start(1);
        User idle = mix.join(REQUEST);
        burst(mix, mix.join(REQUEST), 500);
        mix.drain();
        assertThat(mix.releases()).hasSize(500).extracting(Release::delay).containsOnly(SECOND);
        assertThat(mix.dummies()).hasSize(500).extracting(Dummy::user).containsOnly(idle);
    }

    @ParameterizedTest
    @MethodSource("both")
    void oneBusyChannelCannotRaiseTheDummyRateAboveItsLimit(Configured<?> strategy) {
        var mix = strategy.start(1);
        for (int i = 0; i < 100; i++) {
            mix.join(REQUEST);
        }
        burst(mix, mix.join(REQUEST), 600);
        mix.advance(Duration.ofSeconds(2));
        // One second's worth, the tenth of a second saved up, and the round that crosses the line.
        assertThat(mix.dummies().size()).isBetween(22_000, 22_100);
        mix.drain();
        assertThat(mix.releases()).hasSize(600);
        assertThat(mix.dummies().size()).isEqualTo(60_000);
    }

    @ParameterizedTest
    @MethodSource("both")
    void aChannelThatHasLeftIsEmptiedAndNotPadded(Configured<?> strategy) {
        var mix = strategy.start(1);
        User leaving = mix.join(REQUEST);
        User staying = mix.join(REQUEST);
        burst(mix, leaving, 3);
        mix.leave(leaving);
        burst(mix, staying, 8);
        mix.drain();
        assertThat(mix.releases()).hasSize(11);
        assertThat(mix.dummies()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("both")
    void inASharedPoolEachDirectionIsAFlow(Configured<?> strategy) {
        var mix = strategy.start(1);
        User user = mix.join(REQUEST, REPLY);
        mix.cell(user, REQUEST);
        mix.drain();
        assertThat(mix.dummies()).containsExactly(new Dummy(user, REPLY, SECOND));
    }

    @Test
    void aSynchronousBatchCountsChannelsAndNotCells() {
        var mix = USUAL.synchronousBatch(20_000).start(1);
        User first = mix.join(REQUEST);
        User second = mix.join(REQUEST);
        burst(mix, first, 3);
        assertThat(mix.releases()).isEmpty();
        burst(mix, second, 1);
        assertThat(mix.releases())
                .extracting(release -> release.arrival().number())
                .containsExactlyInAnyOrder(0, 3);
        mix.leave(second);
        assertThat(mix.held()).isEmpty();
        assertThat(mix.pendingTimers()).isZero();
    }

    @Test
    void aFullDlpaSlotWaitsForItsTimeAndIsSentOnce() {
        var mix = USUAL.dlpa(20_000).start(1);
        User first = mix.join(REQUEST);
        User second = mix.join(REQUEST);
        burst(mix, first, 1);
        mix.advance(Duration.ofMillis(400));
        burst(mix, second, 1);
        mix.advance(Duration.ofMinutes(1));
        assertThat(mix.releases()).extracting(Release::at).containsExactly(SECOND, SECOND);
        assertThat(mix.dummies()).isEmpty();
    }
}
