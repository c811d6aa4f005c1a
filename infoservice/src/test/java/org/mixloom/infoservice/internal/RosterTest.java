package org.mixloom.infoservice.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mixloom.api.GlobalId;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.settings.Topology;
import org.mixloom.infoservice.internal.Admissions.Decision;

class RosterTest {
    private final List<Decision> decisions = new ArrayList<>();

    @Test
    void aReplacementFillsTheGapThatARevokedMixLeft() {
        IntStream.range(0, 6).forEach(mix -> admit(mix, "operator " + mix));
        decisions.add(Decision.revoking(id(1)));
        assertThat(roster(Topology.CASCADE).groups()).containsExactly(List.of(id(3), id(4), id(5)));

        admit(6, "Operator2");
        assertThat(roster(Topology.CASCADE).groups()).hasSize(1);
        admit(7, "operator 4");
        assertThat(roster(Topology.CASCADE).groups())
                .containsExactly(List.of(id(0), id(7), id(2)), List.of(id(3), id(4), id(5)));
    }

    @Test
    void noDecisionMovesAnotherMixOrGivesAnOperatorTwoPlacesInACascade() {
        var random = new Random(1);
        for (int step = 0; step < 100; step++) {
            Roster cascades = roster(Topology.CASCADE);
            Roster layers = roster(Topology.STRATIFIED);
            GlobalId mix = id(random.nextInt(30));
            decisions.add(new Decision(random.nextInt(3) > 0, mix, "o" + random.nextInt(5), random.nextInt(4)));
            Roster after = roster(Topology.CASCADE);

            assertThat(after.groups())
                    .containsAll(cascades.groups().stream()
                            .filter(each -> !each.contains(mix))
                            .toList())
                    .allSatisfy(cascade -> assertThat(cascade)
                            .extracting(each -> after.find(each).orElseThrow().operator())
                            .doesNotHaveDuplicates());
            for (int layer = 0; layer < 3; layer++) {
                assertThat(roster(Topology.STRATIFIED).groups().get(layer))
                        .filteredOn(each -> !each.equals(mix))
                        .isEqualTo(layers.groups().get(layer).stream()
                                .filter(each -> !each.equals(mix))
                                .toList());
            }
        }
        assertThat(roster(Topology.CASCADE).groups()).hasSizeGreaterThan(1);
    }

    @ParameterizedTest
    @EnumSource(Topology.class)
    void mixesWithNoOperatorAreGroupedAsInitExpects(Topology topology) {
        IntStream.range(0, 8).forEach(mix -> admit(mix, ""));
        assertThat(roster(topology).groups())
                .isEqualTo(Directory.group(decisions.stream().map(Decision::mix).toList(), topology, 3));
    }

    private void admit(int mix, String operator) {
        decisions.add(new Decision(true, id(mix), operator, 0));
    }

    private Roster roster(Topology topology) {
        return new Roster(decisions, topology, 3, List.of());
    }

    private static GlobalId id(int number) {
        return GlobalId.parse("%032x".formatted(number));
    }
}
