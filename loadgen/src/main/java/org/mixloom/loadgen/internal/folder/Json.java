package org.mixloom.loadgen.internal.folder;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import org.mixloom.core.internal.settings.SettingsException;

/** Reads and writes the JSON files of a results folder. Each starts with the number of its format. */
public final class Json {
    public static final int FORMAT = 1;

    private static final ObjectMapper MAPPER = new ObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(
                    DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL));

    private Json() {}

    /** Throws a {@link SettingsException} that names the file if it is missing, damaged or of another format. */
    public static <T extends Record> T read(Path file, Class<T> type) {
        try {
            JsonNode tree = MAPPER.readTree(RunFolder.text(file));
            if (tree.path("format").asInt() != FORMAT) {
                throw new SettingsException(file + " is not in format " + FORMAT + ", the one that this Mixloom reads");
            }
            return MAPPER.treeToValue(tree, type);
        } catch (JsonProcessingException e) {
            throw new SettingsException(file + " cannot be read: " + e.getOriginalMessage());
        }
    }

    public static <T extends Record> Optional<T> readIfPresent(Path file, Class<T> type) {
        return Files.exists(file) ? Optional.of(read(file, type)) : Optional.empty();
    }

    /** A process that is killed meanwhile leaves the whole file or none. */
    public static void write(Path file, Record content) throws IOException {
        Path fresh = file.resolveSibling(file.getFileName() + ".new");
        Files.writeString(fresh, MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(content) + "\n");
        Files.move(fresh, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
