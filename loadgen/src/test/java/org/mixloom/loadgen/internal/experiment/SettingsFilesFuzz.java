package org.mixloom.loadgen.internal.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.mixloom.core.internal.matching.Capacity;
import org.mixloom.core.internal.matching.Matcher;
import org.mixloom.core.internal.matching.Protections;
import org.mixloom.core.internal.padding.PaddingCost;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.published.NetworkJson;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.NodeSettings;
import org.mixloom.core.internal.settings.Overrides;
import org.mixloom.core.internal.settings.Resolved;
import org.mixloom.core.internal.settings.Resources;
import org.mixloom.core.internal.settings.SettingsException;
import org.mixloom.core.internal.settings.SettingsFile;
import org.mixloom.loadgen.internal.tune.Search;
import org.mixloom.testkit.internal.JsonEdits;
import org.mixloom.testkit.internal.Seed;
import org.mixloom.testkit.internal.Tape;

/** Network, node and experiment files and {@code --set}, from the HOCON text to all that {@code mixloom check} works out. */
public final class SettingsFilesFuzz {
    private static final Plugins PLUGINS = Plugins.discover(List.of());
    private static final Binder BINDER = new Binder(PLUGINS);
    private static final String KEY = "9759b02515a6395ccbe47e75c57f3a65f14e0869cb2292215af3038f5cbd7cbc";

    private enum Sort {
        NETWORK,
        NODE,
        EXPERIMENT,
        OPTIONS
    }

    private static Path file;

    private SettingsFilesFuzz() {}

    public static void fuzzerInitialize(String[] arguments) throws IOException {
        file = Path.of(arguments[0]).resolveSibling("input.conf");
        Files.writeString(file.resolveSibling("base.conf"), "mixes = 4, hops = 2, strategy.plugin = no-delay");
        seed(arguments, Sort.NETWORK, """
                \uFEFFinclude "base.conf" # a comment\r
                epoch = "2h", channel-lifetime = ${epoch}, hops = ${?none}, channel-window = "2MiB"
                sender { plugin = "constant-rate", interval = "20ms" }
                """);
        seed(arguments, Sort.NETWORK, """
                topology = "stratified", mixes = 6, hops = 3, mix-loop-rate = 0.5, strict-layers = true
                recoding { plugin = "sphinx", payload-size = 2048 }, strategy { plugin = poisson, mean-delay = "50ms" }
                """);
        seed(arguments, Sort.NODE, """
                role = "mix", listen = "127.0.0.1:2000", advertise = "[::1]:2000", data-dir = "data", metrics = "off"
                infoservices = [{ address = "mix.example:1", key = "%s" }]
                bandwidth = "10Mbit", memory-budget = "64MiB", mailbox { enabled = true, days = 3 }
                exit { enabled = true, policy = ["accept *:443", "reject *:*"] }
                """.formatted(KEY));
        seed(arguments, Sort.NODE, """
                socks.listen = "127.0.0.1:1080", start-delay = "1s", mail.inbox-size = "1MiB"
                hosted = [{ name = "site", port = 80, target = "127.0.0.1:8080" }]
                """);
        seed(arguments, Sort.EXPERIMENT, """
                simulate = true, duration = "2s", warm-up = "1s", repeats = 2, start-at = "2030-01-01T00:00:00Z"
                network { topology = stratified, mixes = 3, recoding = sphinx, strategy = poisson }
                groups = [{ name = "a", clients = 3, load { plugin = poisson, rate = 2.5 } }]
                link { delay = "5ms", loss = 0.01 }, anonymity { corrupt-mixes = [1], sample-size = 10 }
                ratios = [{ name = "gain", of = a.sent, to = sent }], plots = [{ x = "sent", y = "delivered" }]
                sweep { network.strategy.mean-delay = ["10ms", "1s"] }
                """);
        seed(arguments, Sort.EXPERIMENT, """
                clients = 4, network.hops = 2
                tune {
                  maximise = "entropy_mean_bits", require = ["latency_mean_s <= 500ms"], effort = 0.3
                  vary { network.strategy = ["no-delay", "basic-batch"], load.rate { min = 1, max = 20 } }
                }
                """);
        seed(
                arguments,
                Sort.OPTIONS,
                "hops=2\nstrategy={plugin=timed-batch}\nepoch=\"1h\"\nmixes=null\nexit.policy=[a:1]");
    }

    private static void seed(String[] arguments, Sort sort, String text) throws IOException {
        JsonEdits.seed(Seed.of(List.of(Sort.values()).indexOf(sort)), text).save(arguments);
    }

    /** The only refusal is a settings error, and what is accepted means the same once it is written out. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        var tape = new Tape(input);
        Sort sort = tape.oneOf(List.of(Sort.values()));
        // Settings can name files, and must reach none outside the target's own folder.
        byte[] bytes = new String(JsonEdits.read(tape), StandardCharsets.ISO_8859_1)
                .replaceAll("(?i)/|\\\\u002f", "_")
                .getBytes(StandardCharsets.ISO_8859_1);
        Runnable repeat;
        try {
            repeat = switch (sort) {
                case NETWORK -> network(SettingsFile.read(Files.write(file, bytes)));
                case NODE -> again(BINDER.bind(NodeSettings.class, SettingsFile.read(Files.write(file, bytes))));
                case EXPERIMENT -> experiment(SettingsFile.read(Files.write(file, bytes)));
                case OPTIONS ->
                    network(Overrides.parse(new String(bytes, StandardCharsets.UTF_8)
                                    .lines()
                                    .toList())
                            .split(PLUGINS)
                            .network()
                            .applyTo(ConfigFactory.empty()));
            };
        } catch (SettingsException e) {
            assertThat(e.faults()).isNotEmpty().noneMatch(String::isBlank);
            return;
        }
        repeat.run();
    }

    private static Runnable network(Config config) {
        NetworkSettings network = BINDER.bind(NetworkSettings.class, config);
        Matcher.check(network, PLUGINS);
        NetworkJson.warnings(network);
        Protections.lacking(network);
        PaddingCost.of(network).ifPresent(PaddingCost::inWords);
        assertThat(Capacity.of(network, BINDER.bind(Resources.class, "")).toString())
                .doesNotContain("NaN");
        return again(network);
    }

    private static Runnable again(Record settings) {
        Resolved.masked(settings);
        String written = Resolved.hocon(settings);
        return () -> assertThat(Resolved.hocon(BINDER.bind(settings.getClass(), written)))
                .isEqualTo(written);
    }

    private static Runnable experiment(Config config) {
        var plan = new Plan(config, Overrides.NONE, PLUGINS);
        if (config.hasPath(Plan.TUNE)) {
            new Search(config, Overrides.NONE, PLUGINS).text();
        }
        return () -> assertThat(pointsOf(new Plan(SettingsFile.parse(plan.text()), Overrides.NONE, PLUGINS)))
                .isEqualTo(pointsOf(plan));
    }

    private static List<String> pointsOf(Plan plan) {
        return plan.points().stream()
                .map(point -> Resolved.hocon(point.experiment()))
                .toList();
    }
}
