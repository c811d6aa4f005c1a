package org.mixloom.cli.internal.doctor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mixloom.cli.internal.doctor.Finding.Result.FAULT;
import static org.mixloom.cli.internal.doctor.Finding.Result.OK;
import static org.mixloom.cli.internal.doctor.Finding.Result.WARNING;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.HostPort;
import org.mixloom.core.internal.directory.Descriptor;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.directory.NetworkView;
import org.mixloom.core.internal.link.LinkState;
import org.mixloom.directory.internal.health.LinkStatus;
import org.mixloom.directory.internal.health.Measurements;

/** What the doctor makes of evidence that a healthy network on one machine never gives. */
class ExaminationTest {
    private static final HostPort ADDRESS = new HostPort("mix.example", 1);
    private static final GlobalId LISTED = new GlobalId(0, 1);
    private static final GlobalId SILENT = new GlobalId(0, 2);
    private static final GlobalId STRANGER = new GlobalId(0, 3);

    @Test
    void oneServiceWithAWrongClockDoesNotBlameThisMachine() {
        assertIs(only("clock", LISTED, skewed(3600), skewed(1), skewed(-2)), OK, "Within");
        assertIs(only("clock", LISTED, skewed(0), skewed(40), skewed(41)), WARNING, "40 s ahead");
        assertIs(only("clock", LISTED, skewed(-3600)), FAULT, "3600 s behind");
    }

    @Test
    void aMixLearnsWhyNobodyUsesIt() {
        assertIs(only("reachable", STRANGER, skewed(0)), FAULT, "not admitted");
        assertIs(only("reachable", SILENT, skewed(0)), FAULT, "do not hear");
        assertIs(only("reachable", LISTED, dialling(LinkState.DOWN)), FAULT, "No service reaches mix.example:1");
        assertIs(only("reachable", LISTED, dialling(LinkState.DOWN), dialling(LinkState.UP)), WARNING, "1 of 2");
        assertIs(only("reachable", LISTED, skewed(0)), WARNING, "is known to have reached");
    }

    @Test
    void whatCouldNotBeCheckedIsNotCalledWell() {
        var old = new Evidence.Answer(ADDRESS, "", Optional.empty(), Duration.ZERO);

        assertIs(only("clock", LISTED, old), WARNING, "Not checked");
        assertIs(only("route", LISTED, old), WARNING, "too old");
    }

    @Test
    void aServicesWordsCannotSteerTheTerminal() {
        Evidence.Answer hostile = answer(Measurements.none("\u001b[2J\nok"), 0);

        assertIs(only("route", LISTED, hostile), WARNING, "since ?[2J?ok.");
    }

    private static void assertIs(Finding finding, Finding.Result result, String words) {
        assertThat(finding.text()).contains(words);
        assertThat(finding.result()).as(finding.text()).isEqualTo(result);
    }

    private static Evidence.Answer skewed(long seconds) {
        return answer(Measurements.none(""), seconds);
    }

    private static Evidence.Answer dialling(LinkState state) {
        return answer(new Measurements(Instant.EPOCH, "", List.of(new LinkStatus(LISTED, state, 0, 0)), List.of()), 0);
    }

    private static Evidence.Answer answer(Measurements measured, long skew) {
        return new Evidence.Answer(ADDRESS, "", Optional.of(measured), Duration.ofSeconds(skew));
    }

    private static Finding only(String check, GlobalId self, Evidence.Answer... answers) {
        String network = "{\"topology\":\"cascade\"}";
        var directory = new Directory(
                1,
                Instant.MAX,
                network,
                List.of(
                        new Directory.Admitted(LISTED, Optional.empty()),
                        new Directory.Admitted(SILENT, Optional.empty())),
                List.of(List.of(LISTED)),
                Map.of(
                        LISTED,
                        new Descriptor(LISTED, ADDRESS, ADDRESS, Bytes.EMPTY, Map.of(), List.of(), Instant.MAX)));
        var evidence = new Evidence(List.of(answers), new NetworkView(directory), network, Map.of());
        List<Finding> found = Examination.of(evidence, 1, Optional.of(self), Optional.empty()).stream()
                .filter(finding -> finding.check().equals(check))
                .toList();
        assertThat(found).hasSize(1);
        return found.get(0);
    }
}
