package org.mixloom.core.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.api.ByteSize;
import org.mixloom.api.HostPort;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.NodeSettings.Role;

class NodeSettingsTest {
    private static final String SERVICES =
            "\ninfoservices = [{ address = \"127.0.0.1:9\", key = " + "0a".repeat(32) + " }]";

    private final Plugins plugins = DeclaredPlugins.usual();
    private final Binder binder = new Binder(plugins);

    @Test
    void resourcesAndProxiesStandAtTheTopLevel() {
        NodeSettings node = node("queue-size = 2MiB\nsocks.port = 9050");
        assertThat(node.resources().queueSize()).isEqualTo(new ByteSize(2 << 20));
        assertThat(node.proxies()).extracting(Chosen::settings).containsExactly(new DeclaredPlugins.Socks(9050));
        assertThatThrownBy(() -> node("sock.port = 1\ntunnel {}"))
                .hasMessageContainingAll("The nearest is socks", "tunnel.to is required");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0:9000", "[::]:9000"})
    void aWildcardListenNeedsAnAdvertisedAddress(String listen) {
        assertThatThrownBy(() -> node("\nlisten = \"" + listen + "\""))
                .hasMessageStartingWith("settings:2: listen is a wildcard");
        assertThatThrownBy(() -> node("advertise = \"" + listen + "\"")).hasMessageContaining("not a wildcard");
    }

    @Test
    void theSecondPortFollowsTheFirstUnlessItIsGiven() {
        String first = "listen = \"0.0.0.0:9000\"\nadvertise = \"mix.example:443\"\n";

        assertThat(node(first).mixAdvertised()).contains(HostPort.parse("mix.example:444"));
        assertThat(node(first + "mix-listen = \"0.0.0.0:70\"").mixAdvertised())
                .contains(HostPort.parse("mix.example:70"));
        assertThat(node(first + "mix-listen = \"10.0.0.1:70\"").mixAdvertised())
                .contains(HostPort.parse("10.0.0.1:70"));
    }

    @Test
    void aRoleHasItsOwnRequiredKeys() {
        assertThatThrownBy(() -> binder.node(Role.MIX, SettingsFile.parse(SERVICES)))
                .hasMessageContaining("listen is required");
        assertThatThrownBy(() -> binder.node(Role.CLIENT, SettingsFile.parse("")))
                .hasMessageContaining("infoservices must list");
        assertThatThrownBy(() -> binder.node(Role.MIX, SettingsFile.parse("role = client" + SERVICES)))
                .hasMessageContaining("role is client");
        assertThatThrownBy(() -> node("admit = [{ key = abcd }]"))
                .hasMessageContaining("admit[1].key must be 64 hexadecimal digits, not 4");
    }

    @Test
    void aWrittenFolderCanBeMoved(@TempDir Path dir) throws IOException {
        Path first = Files.createDirectory(dir.resolve("first"));
        Path file = Files.writeString(first.resolve("node.conf"), "role = client" + SERVICES);
        Files.writeString(file, Resolved.hocon(binder.bind(NodeSettings.class, file, Overrides.NONE), first));
        Path second = Files.move(first, dir.resolve("second"));
        assertThat(binder.bind(NodeSettings.class, second.resolve("node.conf"), Overrides.NONE)
                        .dataDir())
                .isEqualTo(second.resolve("data"));
    }

    @Test
    void overridesAreSortedByTheirFile() {
        var split = Overrides.parse(List.of("mixes=2", "socks.port=1", "workers=2", "wokers=2", "stratgy=a"))
                .split(plugins);
        assertThat(split.network().config().root()).containsOnlyKeys("mixes", "stratgy");
        assertThat(split.node().config().root()).containsOnlyKeys("socks", "workers", "wokers");
    }

    private NodeSettings node(String text) {
        return binder.bind(NodeSettings.class, text);
    }
}
