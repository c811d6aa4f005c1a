package org.mixloom.simulation.internal.hosted;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.mixloom.simulation.internal.rig.Talker;

class EarlyBytesTest {
    @Test
    void aVisitorWritesOnlyALittleBeforeTheHostIsFoundAndLosesNothing() {
        var town = new Town("mixes = 2, recoding.plugin = none");
        Talker visitor = town.open(town.address, Town.PORT, Talker.sending(50_000));
        assertThat(visitor.written).isEqualTo(16 << 10);

        town.lab.runUntil(visitor::isDone);
        visitor.assertReceivedWhole(50_000);
    }
}
