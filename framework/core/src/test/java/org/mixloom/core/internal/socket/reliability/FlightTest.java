package org.mixloom.core.internal.socket.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mixloom.api.congestion.Delivery;
import org.mixloom.api.congestion.LossRecovery;
import org.mixloom.api.congestion.SentPacket;
import org.mixloom.core.internal.driver.Counters;
import org.mixloom.core.internal.driver.Scope;
import org.mixloom.core.internal.driver.ThreadDriver;
import org.mixloom.core.internal.queue.MemoryBudget;
import org.mixloom.core.internal.socket.frame.PathTerms;

class FlightTest {
    private final List<SentPacket> late = new ArrayList<>();

    private final LossRecovery recovery = new LossRecovery() {
        @Override
        public void acknowledged(Delivery delivery) {}

        @Override
        public void timedOut(int inARow) {}

        @Override
        public void arrivedLate(SentPacket packet, boolean takenForLost) {
            late.add(packet);
        }
    };

    @Test
    void lossesCountAgainstTheBudgetUntilNothingIsMissing() {
        try (var driver = new ThreadDriver("test")) {
            var scope = new Scope(driver, driver.newLane("flight"), driver.newRandom(), new Counters(), null);
            var budget = new MemoryBudget(1 << 20, scope);
            var path = new PathTerms(false, true, true, 512, 512, 1 << 20, false, false, 0, true, 3, 1, 1);
            var flight = new Flight(budget.open(() -> {}), new RoundTrip(path));
            Flight.Segment segment = flight.add(new byte[100], 0);
            long before = budget.used();

            var sent = new ArrayList<Flight.Transmission>();
            for (int attempt = 0; attempt < 2000; attempt++) {
                sent.add(flight.send(segment, attempt, false));
                flight.lose(sent.get(attempt));
            }
            assertThat(budget.used() - before).isEqualTo((1024 - 8) * 128);

            flight.acknowledge(new Acknowledgement(1, LongList.of(975, 976)), 3000, recovery);
            assertThat(late).containsExactly(sent.get(976));
            assertThat(budget.used()).isZero();

            flight.acknowledge(new Acknowledgement(1, LongList.of(1991, 1992)), 3001, recovery);
            assertThat(late).containsExactly(sent.get(976), sent.get(1992));
        }
    }
}
