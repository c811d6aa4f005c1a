package org.mixloom.loadgen.internal.model;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;
import org.mixloom.api.InvalidSettingException;
import org.mixloom.api.load.LoadContext;

/** Reads a trace. */
final class TraceFile {
    private static final List<String> COLUMNS = List.of("time", "client", "size", "replysize");
    private static final long MAX_SECONDS = 366L * 24 * 3600;

    record Row(long nanos, int size, int replySize) {}

    private final Path file;
    private final Map<String, List<Row>> clients = new LinkedHashMap<>();
    private List<String> order = COLUMNS;
    private boolean started;
    private long line;

    private TraceFile(Path file) {
        this.file = file;
    }

    /** The rows of each client by time. Clients are in the order of their first rows. */
    static List<List<Row>> read(Path file, String separator) {
        var trace = new TraceFile(file);
        var format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .get();
        try (var bytes = BOMInputStream.builder().setPath(file).get();
                var parser = format.parse(new InputStreamReader(bytes, StandardCharsets.UTF_8.newDecoder()))) {
            for (CSVRecord record : parser) {
                trace.line = parser.getCurrentLineNumber();
                trace.add(record.stream().map(String::strip).toList());
            }
        } catch (IOException e) {
            throw trace.unreadable(e);
        } catch (UncheckedIOException e) {
            throw trace.unreadable(Objects.requireNonNull(e.getCause()));
        }
        if (trace.clients.isEmpty()) {
            throw new InvalidSettingException("file", file + " has no rows");
        }
        return trace.clients.values().stream()
                .map(rows -> rows.stream()
                        .sorted(Comparator.comparingLong(Row::nanos))
                        .toList())
                .toList();
    }

    private void add(List<String> cells) {
        if (cells.stream().allMatch(String::isEmpty)) {
            return;
        }
        if (String.join("", cells).indexOf('\0') >= 0) {
            throw refusal("it holds a zero byte. Save the file as UTF-8");
        }
        if (cells.size() < 3) {
            throw refusal("it has " + cells.size()
                    + " of the columns time, client, size and reply size. Is the separator setting right?");
        }
        List<String> names = started
                ? List.of()
                : cells.stream()
                        .map(cell -> cell.toLowerCase(Locale.ROOT).replaceAll("[ _-]", ""))
                        .toList();
        started = true;
        if (names.stream().anyMatch(COLUMNS::contains)) {
            useHeader(names);
            return;
        }
        if (cells.stream().skip(order.size()).anyMatch(cell -> !cell.isEmpty())) {
            throw refusal("it has more than " + order.size() + " columns");
        }
        String client = cell(cells, "client");
        if (client.isEmpty()) {
            throw refusal("the client is missing");
        }
        String reply = cell(cells, "replysize");
        clients.computeIfAbsent(client, unused -> new ArrayList<>())
                .add(new Row(
                        nanos(cell(cells, "time")),
                        bytes("size", cell(cells, "size"), 1),
                        reply.isEmpty() ? 0 : bytes("reply size", reply, 0)));
    }

    private void useHeader(List<String> names) {
        List<String> named = names.stream().filter(name -> !name.isEmpty()).toList();
        if (!COLUMNS.containsAll(named)
                || !named.containsAll(COLUMNS.subList(0, 3))
                || Set.copyOf(named).size() < named.size()) {
            throw refusal(
                    "a header must name time, client, size and, if there is one, reply size, each once and nothing else");
        }
        order = names;
    }

    private String cell(List<String> cells, String column) {
        int index = order.indexOf(column);
        return index >= 0 && index < cells.size() ? cells.get(index) : "";
    }

    private long nanos(String text) {
        if (!text.matches("(\\d{1,20}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][-+]?\\d{1,2})?")
                || Double.parseDouble(text) > MAX_SECONDS) {
            throw refusal(
                    "the time must be seconds from the start, such as 1.5, and at most a year, not " + quoted(text));
        }
        return new BigDecimal(text).movePointRight(9).longValue();
    }

    private int bytes(String column, String text, int least) {
        int bytes = text.matches("\\d{1,8}") ? Integer.parseInt(text) : -1;
        if (bytes < least || bytes > LoadContext.MAX_BYTES) {
            throw refusal("the " + column + " must be a whole number of bytes from " + least + " to "
                    + LoadContext.MAX_BYTES + ", not " + quoted(text));
        }
        return bytes;
    }

    private static String quoted(String text) {
        return "'" + StringUtils.abbreviate(text, 40) + "'";
    }

    private InvalidSettingException refusal(String cause) {
        return new InvalidSettingException("file", file + ", line " + line + ": " + cause);
    }

    private InvalidSettingException unreadable(IOException e) {
        String cause = e instanceof CharacterCodingException
                ? "it is not UTF-8 text"
                : Files.exists(file) ? String.valueOf(e.getMessage()) : "there is no such file";
        return new InvalidSettingException("file", file + " cannot be read: " + cause);
    }
}
