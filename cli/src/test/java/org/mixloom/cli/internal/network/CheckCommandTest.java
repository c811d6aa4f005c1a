package org.mixloom.cli.internal.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.cli.internal.Outcome;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.NodeSettings;
import org.mixloom.core.internal.settings.SettingsFile;

class CheckCommandTest {
    private static final Path NETWORKS = Outcome.HOME.resolve("config/networks");
    private static final String WEB = NETWORKS.resolve("web.conf").toString();

    @TempDir
    Path dir;

    static List<Path> shippedNetworks() throws IOException {
        try (var files = Files.list(NETWORKS)) {
            return files.filter(file -> file.toString().endsWith(".conf"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("shippedNetworks")
    void everyShippedNetworkIsValid(Path file) {
        Outcome checked = Outcome.of("check", file.toString());
        assertThat(checked.status()).as(checked.err()).isZero();
        assertThat(checked.out()).contains("valid network").doesNotContain("lacks");
    }

    @Test
    void aReleasedNetworkIsToldWhatItLacks() {
        Outcome checked = Outcome.of(
                "check", Outcome.HOME.resolve("golden/0.1.0/networks/web.conf").toString());
        assertThat(checked.status()).isZero();
        assertThat(checked.out()).contains("It lacks channel-lifetime = 10m", "It lacks recoding.ratchet = true");
        assertThat(Outcome.of(
                                "check",
                                Outcome.HOME
                                        .resolve("golden/0.1.0/networks/loopix.conf")
                                        .toString())
                        .out())
                .contains("lacks strict-layers", "lacks even-cover", "lacks covered-replies");
    }

    @Test
    void loopixCarriesAThousandClients() {
        String loopix = NETWORKS.resolve("loopix.conf").toString();
        assertThat(Outcome.of("check", loopix).out())
                .containsPattern("about \\d,\\d{3} clients, limited by replay-capacity");
        assertThat(Outcome.of("check", loopix, "--set", "strategy-memory=1MiB").out())
                .containsPattern("about \\d{3} clients, limited by strategy-memory");
    }

    @Test
    void theWebNetworkShowsEveryDefault() throws IOException {
        Outcome defaults = Outcome.of("check", "--resolved", write("empty.conf", ""));
        assertThat(defaults.out()).contains("topology = cascade");
        String protectedDefaults = write(
                "on.conf",
                "channel-lifetime = 10m, directory-through-entry = true, "
                        + "recoding { plugin = hybrid-channel, ratchet = true, reply-payload-size = 4096 }, "
                        + "client-link { plugin = tcp, idle-heartbeat = 30s }, mix-link = ${client-link}, "
                        + "adaptive-window = true, channel-window = 8MiB, "
                        + "resume-within = 5m, spare-channel = true, claims.hides-sender-from = [operator]");
        assertThat(Outcome.of("check", "--resolved", WEB).out())
                .isEqualTo(Outcome.of("check", "--resolved", protectedDefaults).out());
        assertThat(defaults.err()).contains("sets nothing");
        var shown = new HashSet<>(SettingsFile.read(Path.of(WEB)).root().keySet());
        shown.addAll(List.of("hops", "layers", "width")); // These stand in comments.
        assertThat(shown).containsExactlyInAnyOrderElementsOf(new Binder(Plugins.of()).keysOf(NetworkSettings.class));
    }

    @Test
    void aMisspeltKeyIsOneLineAndStatusTwo() throws IOException {
        String file = write("net.conf", "strategy.plugin = timed-batch\nstrategy.intervall = 1s\n");
        assertThat(Outcome.of("check", file))
                .isEqualTo(new Outcome(
                        2,
                        "",
                        "mixloom: " + file
                                + ":2: unknown key strategy.intervall for timed-batch. The nearest is interval.\n"));
        assertThat(Outcome.of("check", file, "--verbose").err()).contains("\tat ");
        assertThat(Outcome.of("--verbose", "check", file).err()).contains("\tat ");
    }

    @Test
    void aPoolUnderOrderedChannelsIsExplained() {
        Outcome refused = Outcome.of(
                "check", WEB, "--set", "recoding.plugin=rsa-aes-channel", "--set", "strategy.plugin=threshold-pool");
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err())
                .contains(
                        "rsa-aes-channel",
                        "threshold-pool changes the order",
                        "keep-channel-order",
                        "no-delay",
                        "constant-rate");

        Outcome warned = Outcome.of(
                "check",
                WEB,
                "--set",
                "strategy={plugin=threshold-pool, keep-channel-order=true}",
                "--set",
                "sockets=datagrams");
        assertThat(warned.status()).isZero();
        assertThat(warned.err()).startsWith("warning: strategy threshold-pool may never deliver");
    }

    @Test
    void aNodeFileIsKnownByItsKeys() throws IOException {
        assertThat(Outcome.of("check", write("a.conf", "socks.port = 9050\nexit.enabled = true"))
                        .out())
                .contains("valid node file");
        assertThat(Outcome.of("check", write("b.conf", "lisen = \"127.0.0.1:1\""))
                        .err())
                .contains("The nearest is listen");
        assertThat(Outcome.of("check", write("c.conf", "role = mix")).err()).contains("listen is required");
    }

    @Test
    void anInformationServicesNetworkIsCheckedToo() throws IOException {
        write("network.conf", "mixes = 2\nhops = 3");
        String file = write("node.conf", "role = infoservice\nlisten = \"0.0.0.0:9000\"\nnetwork = network.conf");
        assertThat(Outcome.of("check", file).err()).contains("hops = 3 does not fit mixes = 2");
        assertThat(Outcome.of("check", file, "--set", "mixes=4", "--set", "mix-timeout=1m")
                        .out())
                .contains("infoservice node file", "3 of 4 mixes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"chek", "check", "check gone.conf", "check . ", "plugins --plugin-dir gone", "plugins tpc"})
    void badUsageIsAtMostTwoLinesAndStatusTwo(String line) {
        Outcome refused = Outcome.of(line.split(" "));
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.out()).isEmpty();
        assertThat(refused.err().lines()).hasSizeBetween(1, 2);
    }

    @Test
    void theManualNamesEveryKey() throws IOException {
        String manual = Files.readString(Outcome.HOME.resolve("docs/reference/settings.md"));
        for (var type : List.of(NetworkSettings.class, NodeSettings.class)) {
            assertThat(new Binder(Plugins.of()).keysOf(type))
                    .allSatisfy(key -> assertThat(manual).contains("`" + key + "`"));
        }
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(dir.resolve(name), text).toString();
    }

    @Test
    void noSecretIsShownOrRepeated(@TempDir Path folder) throws IOException {
        String file = Files.writeString(
                        folder.resolve("node.conf"), "socks.credentials = [\"ann:hunter2\"], workers = 1")
                .toString();
        assertThat(Outcome.of("check", "--resolved", file).out())
                .contains("<hidden>")
                .doesNotContain("hunter2");
        assertThat(Outcome.of("check", file, "--set", "tokn=hunter2").err())
                .contains("The nearest is token")
                .doesNotContain("hunter2");

        Files.writeString(Path.of(file), "socks.credentials = \"ann:hunter2\"");
        assertThat(Outcome.of("check", file).err()).contains("must be a list").doesNotContain("hunter2");
    }
}
