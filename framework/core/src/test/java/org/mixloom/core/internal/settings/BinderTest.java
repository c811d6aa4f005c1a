package org.mixloom.core.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.api.ByteSize;
import org.mixloom.api.Bytes;
import org.mixloom.api.HostPort;
import org.mixloom.api.InvalidSettingException;
import org.mixloom.api.NoSettings;
import org.mixloom.api.Setting;

class BinderTest {
    enum Cipher {
        GCM,
        OFB_HMAC
    }

    record Peer(
            @Setting(doc = "") HostPort address,
            @Setting(value = "1", doc = "") int weight) {}

    record Sample(
            @Setting(value = "3", min = "1", max = "10", doc = "")
            int count,

            @Setting(value = "0.5", max = "1", doc = "") double share,
            @Setting(value = "100ms", max = "1h", doc = "") Duration meanDelay,
            @Setting(value = "1KiB", min = "1KiB", doc = "") ByteSize memory,
            @Setting(value = "gcm", doc = "") Cipher cipher,
            @Setting(value = "false", doc = "") boolean flag,
            @Setting(value = "[accept *:80]", doc = "") List<String> policy,
            @Setting(value = "data", doc = "") Path folder,
            @Setting(doc = "") Optional<String> label,
            @Setting(doc = "") Optional<Bytes> key,
            @Setting(doc = "") List<Peer> peers) {
        Sample {
            if (count == 7) {
                throw new InvalidSettingException("count", "must not be 7");
            }
        }
    }

    record Experiment(
            @Setting(doc = "") NetworkSettings network,
            @Setting(doc = "") NodeSettings node) {}

    private final Binder binder = new Binder(DeclaredPlugins.usual());

    @TempDir
    Path dir;

    @Test
    void aMisspeltKeyIsRefusedWithFileLineAndNearestKey() throws IOException {
        Path file = write("net.conf", "mixes = 3\nstrategy.plugin = timed-batch\nstrategy.intervall = 1s\n");
        assertThatThrownBy(() -> binder.bind(NetworkSettings.class, file, Overrides.NONE))
                .hasMessage(file + ":3: unknown key strategy.intervall for timed-batch. The nearest is interval.");
    }

    @Test
    void allFaultsComeAtOnceInTheOrderOfTheirLines() {
        assertThatThrownBy(() -> binder.bind(
                        NetworkSettings.class,
                        "epoch = 5\nstrategy = threshold-pool\nsender = fil\nmixs = 2\ntopology = ring"))
                .hasMessage("""
                        settings:1: epoch must be a duration with a unit (ns, us, ms, s, m, h or d), such as 100ms, not '5'
                        settings:2: strategy.threshold is required. How many leave.
                        settings:3: sender names the sender plug-in fil, which is not installed. The nearest is fill. Installed: fill.
                        settings:4: unknown key mixs. The nearest is mixes.
                        settings:5: topology must be cascade, free-route or stratified, not 'ring'""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            count = 2.7                   | count must be a whole number
            count = 4294967297            | count must be a whole number
            count = 11                    | count must be from 1 to 10, not '11'
            count = 7                     | count must not be 7
            count = [1]                   | not a list
            share = NaN                   | share must be a number
            share = 1.01                  | share must be at most 1
            mean-delay = "5"              | with a unit
            mean-delay = -1s              | with a unit
            mean-delay = 999999999999999d | with a unit
            mean-delay = 61m              | at most 1h
            memory = 1000                 | at least 1KiB
            flag = 1                      | true or false
            key = abc                     | hexadecimal
            policy = one                  | a list
            peers = [{ weight = 2 }]      | peers[1].address is required
            peers = [{ address = host }]  | peers[1].address must be host:port
            delay = 1s                    | The nearest is mean-delay
            label = ${HOME}               | not the environment
            label = ${user.home}          | not the environment
            label = a:b                   | double quotes
            """)
    void refusesABadValueWithItsLine(String line, String expected) {
        assertThatThrownBy(() -> binder.bind(Sample.class, "# first\n" + line))
                .isInstanceOf(SettingsException.class)
                .hasMessageStartingWith("settings:2: ")
                .hasMessageContaining(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "include url(\"http://127.0.0.1:1/a.conf\")",
                "include \"http://127.0.0.1:1/a.conf\"",
                "include classpath(\"a.conf\")",
                "label = ${?HOME}"
            })
    void reachesNothingButLocalFiles(String line) {
        assertThatThrownBy(() -> binder.bind(Sample.class, line))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("is refused");
    }

    @Test
    void namesAFileThatIsMissingIncludesItselfOrIsNotUtf8() throws IOException {
        Path wide = Files.writeString(dir.resolve("wide.conf"), "count = 1", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> SettingsFile.read(wide)).hasMessageContaining("wide.conf: is not UTF-8");
        assertThatThrownBy(() -> SettingsFile.read(write("a.conf", "include \"a.conf\"")))
                .hasMessageContaining("includes itself");
        assertThatThrownBy(() -> SettingsFile.read(write("b.conf", "include \"gone.conf\"")))
                .hasMessageContaining("gone.conf, but there is no such file");
    }

    @Test
    void readsAFileAsWindowsSavesIt() throws IOException {
        Path file = write(
                "a.conf", "\uFEFFcount = 4\r\nlabel = two words # why\r\nmean-delay = 1.5 seconds\r\nkey = 0012\r\n");
        Sample sample = binder.bind(Sample.class, file, Overrides.NONE);
        assertThat(sample.count()).isEqualTo(4);
        assertThat(sample.label()).contains("two words");
        assertThat(sample.meanDelay()).isEqualTo(Duration.ofMillis(1500));
        assertThat(sample.key()).contains(Bytes.of(new byte[] {0, 0x12}));
    }

    @Test
    void readsBareCarriageReturnsAndCapitals() {
        Sample sample = binder.bind(Sample.class, "# why\rflag = TRUE\rcipher = OFB-HMAC\r");
        assertThat(sample.flag()).isTrue();
        assertThat(sample.cipher()).isEqualTo(Cipher.OFB_HMAC);
    }

    @Test
    void aKeyWithoutAValueIsBlamedAndNotTheLineAfterIt() {
        assertThatThrownBy(() -> binder.bind(Sample.class, "flag = on\nlabel =  # later\n\ncount = 2"))
                .hasMessage("settings:2: label has no value");
    }

    @Test
    void anAddressWithoutQuotesGetsOnlyAdviceThatHelps() {
        assertThatThrownBy(() -> binder.bind(Sample.class, "label = 127.0.0.1:8080"))
                .hasMessageContaining("double quotes")
                .hasMessageNotContaining(".properties");
    }

    @Test
    void aPathIsRelativeToTheFileThatGivesIt() throws IOException {
        write("shared/base.conf", "folder = keys");
        assertThat(folder(write("a.conf", "include \"shared/base.conf\"\ncount = 1")))
                .isEqualTo(dir.resolve("shared/keys"));
        assertThat(folder(write("b.conf", ""))).isEqualTo(dir.resolve("data"));
        assertThat(folder(write("c.conf", "folder = a"), "folder=my files/x"))
                .isEqualTo(Path.of("my files/x").toAbsolutePath());
    }

    @Test
    void overridesWorkAsTheyAreTyped() {
        Sample sample = set(
                Sample.class,
                "count = 1",
                "count=2",
                "label=http://a/#b=c",
                "policy=[accept *:443, reject *:*]",
                "peers=[{address=127.0.0.1:80, weight=2}, {address=[::1]:81}, {address=\"a:1\"}]");
        assertThat(sample.count()).isEqualTo(2);
        assertThat(sample.label()).contains("http://a/#b=c");
        assertThat(sample.policy()).containsExactly("accept *:443", "reject *:*");
        assertThat(sample.peers())
                .containsExactly(
                        new Peer(new HostPort("127.0.0.1", 80), 2),
                        new Peer(new HostPort("::1", 81), 1),
                        new Peer(new HostPort("a", 1), 1));
        assertThat(set(Sample.class, "", "policy=reject *:25").policy()).containsExactly("reject *:25");
        assertThat(set(Sample.class, "label = a", "label=null").label()).isEmpty();
        assertThat(set(Peer.class, "", "address=[::1]:80").address()).isEqualTo(new HostPort("::1", 80));
    }

    @Test
    void aBadOverrideIsNamedWithoutItsValue() {
        assertThatThrownBy(() -> set(Sample.class, "", "cuont=2"))
                .hasMessage("--set cuont: unknown key cuont. The nearest is count.");
        assertThatThrownBy(() -> set(Sample.class, "", "count", "peers=[{"))
                .hasMessageContainingAll("--set count: write it as KEY=VALUE", "--set peers: the value");
    }

    @Test
    void namingAnotherPluginDiscardsTheOldOnesKeys() {
        String timed = "strategy { plugin = timed-batch, interval = 2s }";
        assertThat(strategy(timed, "strategy.plugin=no-delay")).isEqualTo(new NoSettings());
        assertThat(strategy(timed, "strategy=no-delay")).isEqualTo(new NoSettings());
        assertThat(strategy(timed, "strategy.threshold=5", "strategy.plugin=threshold-pool"))
                .isEqualTo(new DeclaredPlugins.Pool(5));
        assertThat(strategy(timed, "strategy={ plugin = threshold-pool, threshold = 4 }"))
                .isEqualTo(new DeclaredPlugins.Pool(4));
        var twoSeconds = new DeclaredPlugins.Timed(Duration.ofSeconds(2));
        assertThat(strategy(timed, "strategy.plugin=timed-batch")).isEqualTo(twoSeconds);
        assertThat(strategy("strategy = timed-batch", "strategy.interval=2s")).isEqualTo(twoSeconds);
    }

    @Test
    void aNameThatALaterKeyWouldWipeOutIsRefused() {
        assertThatThrownBy(() -> binder.bind(NetworkSettings.class, "recoding = other\nrecoding.payload-size = 512"))
                .hasMessageContaining("recoding is given both as a name and as a block");
    }

    @Test
    void aNestedNetworkCanIncludeAFileAndNameAnotherPlugin() throws IOException {
        write(
                "base.conf",
                "mixes = 5\nstrategy { plugin = timed-batch, interval = 2s }\nrecoding { plugin = hybrid-channel, payload-size = 512 }");
        Path file = write("run.conf", """
                network {
                  include "base.conf"
                  strategy { plugin = threshold-pool, threshold = 3, shared-pool = true }
                  recoding.plugin = hybrid-channel
                }
                node.workers = ${network.strategy.threshold}
                """);
        Experiment experiment = binder.bind(Experiment.class, file, Overrides.NONE);
        assertThat(experiment.network().mixes()).isEqualTo(5);
        assertThat(experiment.network().sharedPool()).isTrue();
        assertThat(experiment.network().strategy().settings()).isEqualTo(new DeclaredPlugins.Pool(3));
        assertThat(experiment.network().recoding().settings()).isEqualTo(new DeclaredPlugins.Cells(512));
        assertThat(experiment.node().resources().workers()).contains(3);
    }

    @Test
    void theStrategyBlockWinsForTheKeysThatItShares() {
        var network = binder.bind(
                NetworkSettings.class,
                "strategy { keep-channel-order = true, strategy-memory = 1MiB }\nkeep-channel-order = false");
        assertThat(network.keepChannelOrder()).isTrue();
        assertThat(network.strategyMemory()).isEqualTo(new ByteSize(1 << 20));
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "${x}", "a \"b\" \\ # c\nd", "007", "1e5", "", "true-ish", "12ab"})
    void resolvedSettingsBindToTheSameRecord(String label) {
        var sample = new Sample(
                2,
                1e-7,
                Duration.ofNanos(1500),
                new ByteSize(1025),
                Cipher.OFB_HMAC,
                true,
                List.of(),
                dir,
                Optional.of(label),
                Optional.of(Bytes.fromHex("00e1")),
                List.of(new Peer(new HostPort("::1", 9), 3)));
        assertThat(binder.bind(Sample.class, Resolved.hocon(sample))).isEqualTo(sample);
    }

    private Record strategy(String text, String... overrides) {
        return set(NetworkSettings.class, text, overrides).strategy().settings();
    }

    private <R extends Record> R set(Class<R> type, String text, String... overrides) {
        return binder.bind(type, Overrides.parse(List.of(overrides)).applyTo(SettingsFile.parse(text)));
    }

    private Path folder(Path file, String... overrides) {
        return binder.bind(Sample.class, file, Overrides.parse(List.of(overrides)))
                .folder();
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(dir.resolve(name).getParent());
        return Files.writeString(dir.resolve(name), text);
    }
}
