package org.mixloom.service.internal.mail;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mixloom.api.Bytes;

class IncomingTest {
    @Test
    void aWriterWhoSkipsStepsIsStillReadAndLeavesOnlySoManyOpen() {
        Instant now = Instant.parse("2030-01-01T12:00:00Z");
        Incoming reader = new Incoming(new DayKey(DayKey.dayOf(now), Bytes.of(new byte[32])), List.of()).at(now);
        Step first = reader.days().get(0).expected();

        for (int message = 0; message < 20; message++) {
            List<Step> steps = reader.days().get(0).steps();
            assertThat(reader.awaits(first)).isEqualTo(message < 9);
            reader = reader.without(steps.get(steps.size() - 1));
        }

        assertThat(reader.days().get(0).steps()).hasSize(64);
    }
}
