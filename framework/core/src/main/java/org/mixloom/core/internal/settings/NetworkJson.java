package org.mixloom.core.internal.settings;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOriginFactory;
import com.typesafe.config.ConfigValueFactory;
import java.io.UncheckedIOException;
import java.util.TreeMap;
import org.mixloom.core.internal.plugins.Plugins;

/** The network's settings as the directory publishes them: plain JSON with every default filled in. */
public final class NetworkJson {
    private static final String SOURCE = "the directory's network";
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private NetworkJson() {}

    /** Equal settings give equal text. */
    public static String write(NetworkSettings network) {
        var tree = new TreeMap<>(Resolved.tree(network));
        tree.put("hops", network.routeLength());
        try {
            return JSON.writeValueAsString(tree);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads it with a JSON parser, so nothing is included or substituted, or throws a {@link SettingsException}. */
    public static NetworkSettings read(String json, Plugins plugins) {
        if (json.length() > SettingsFile.MAX_BYTES) {
            throw SettingsFile.tooLarge(SOURCE);
        }
        try {
            var tree = ConfigValueFactory.fromAnyRef(JSON.readValue(json, Object.class));
            if (!(SettingsFile.locate(tree, ConfigOriginFactory.newSimple(SOURCE)) instanceof ConfigObject root)) {
                throw new SettingsException(SOURCE + " is not a JSON object");
            }
            return new Binder(plugins).bind(NetworkSettings.class, root.toConfig());
        } catch (JsonProcessingException e) {
            throw new SettingsException(SOURCE + " is not JSON: " + e.getOriginalMessage());
        }
    }
}
