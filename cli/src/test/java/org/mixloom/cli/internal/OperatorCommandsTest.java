package org.mixloom.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mixloom.cli.internal.Background.eventually;
import static org.mixloom.cli.internal.Operators.attempt;
import static org.mixloom.cli.internal.Operators.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mixloom.infoservice.internal.Invitation;

class OperatorCommandsTest {
    private Operators net;

    @BeforeEach
    void open(@TempDir Path dir) {
        net = new Operators(dir);
    }

    @AfterEach
    void close() {
        net.close();
    }

    @Test
    void operatorsWhoShareOnlyPublicKeysBuildACascadeWhileTheServiceRuns() throws Exception {
        String line = net.service("info");
        net.start("infoservice", "info").awaitOutput("ready");
        var directory = net.watch(line);
        String exit =
                net.mix("carol", line, "--advertise", net.address(), "--set=exit={enabled=true, allow-private=true}");
        run("admit", net.file("info"), exit, "--operator=carol", "--position=3");
        net.start("mix", "carol");
        for (String name : List.of("alice", "bob")) {
            run("admit", net.file("info"), net.mix(name, line), "--operator", name);
            net.start("mix", name);
        }
        net.client("friend", line);

        assertThat(Loopback.echoesThrough(net.start("client", "friend").socksAddress()))
                .isTrue();
        assertThat(directory.get().admitted())
                .extracting(mix -> mix.operator().orElseThrow())
                .containsExactlyInAnyOrder("alice", "bob", "carol");

        run("revoke", net.file("info"), exit);
        eventually(() -> directory.get().groups().isEmpty()
                && directory.get().descriptors().size() == 2);
    }

    @Test
    void keygenKeepsAKeyAndRefusesOneThatOthersCanRead() throws Exception {
        String key = run("keygen", net.folder("mix"));
        assertThat(key).matches("[0-9a-f]{64}").isEqualTo(net.mix("mix", net.service("info")));

        Files.setPosixFilePermissions(
                net.folder("mix").resolve("data/identity.json"), PosixFilePermissions.fromString("rw-r--r--"));
        assertRefused(attempt("keygen", net.folder("mix")), 1, "chmod 600");
    }

    @Test
    void invitationsMergeAndSurviveMailButNotACut() {
        String line = run("invite", net.service("a"), net.service("b"), net.service("c"), net.file("a"));
        assertThat(line).matches("[\\w:-]+");
        assertThat(Invitation.parse(line).services()).hasSize(3);
        assertThat(Invitation.parse(line).quorum()).isEqualTo(2);

        net.client("friend", " “" + line.substring(0, 70) + "\r\n> " + line.substring(70) + "”\n");
        assertThat(run("invite", net.file("friend"))).isEqualTo(line);
        assertRefused(attempt("join", line, "--role=client", "--dir", net.folder("friend")), 1, "never overwritten");
        assertRefused(attempt("invite", line, "--quorum=4"), 2, "between 1 and 3");

        Path unmade = net.folder("unmade");
        assertRefused(attempt("join", line.substring(0, 200), "--role=mix", "--dir", unmade), 2, "cut short");
        assertRefused(
                attempt("join", line.replace("m1:", "m2:"), "--role=mix", "--dir", unmade), 2, "protocol version");
        assertRefused(attempt("join", line, "--role=mix", "--dir", unmade, "--set=wrokers=1"), 2, "workers");
        assertThat(unmade).doesNotExist();
    }

    @Test
    void admitRefusesWhatWouldPutOneOperatorTwiceInADeclaredCascade() {
        String first = "a".repeat(32);
        String second = "b".repeat(32);
        net.service("info", "--set=hops=2", "--set=cascades=[[%s, %s]]".formatted(first, second));
        Path file = net.file("info");

        run("admit", file, first, "--operator=Alice");
        assertRefused(attempt("admit", file, second, "--operator= alice"), 2, "two mixes of operator Alice");
        assertRefused(attempt("admit", file, first, "--operator=Bob"), 2, "revoke it first");
        assertRefused(attempt("admit", file, "abc", "--operator=Bob"), 2, "64 hexadecimal digits");
        assertRefused(attempt("revoke", file, second), 2, "is not admitted");
        assertThat(run("admit", file, second, "--operator=Bob")).contains("in a declared cascade");
    }

    private static void assertRefused(Outcome outcome, int status, String words) {
        assertThat(outcome.err()).contains(words);
        assertThat(outcome.status()).isEqualTo(status);
    }
}
