package org.mixloom.testkit.internal;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Puts extreme values into a JSON text. Most changes of single bytes would only make it no JSON. */
public final class JsonEdits {
    private static final Pattern TOKEN =
            Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\":?|-?\\d[\\d.eE+-]*+|true|false|\\[]");
    private static final List<String> VALUES = List.of("""
            null true false [] {} [[]] [null] {"":null} {"plugin":null} 0 -1 1 2 5 10 1000 65536 2147483647 2147483648
            9223372036854775807 -9223372036854775808 99999999999999999999 0.5 -0.0 1e-9 1e-320 1e18 1e308 1e999 ""
            "NaN" "Infinity" "0s" "1ns" "1ms" "1h" "7d" "365d" "106751d" "106752d" "-1s" "1B" "64GiB" "8EiB" "<b>" "%s" "${a}"
            "\\u0000" "\\ud800" "[::]:0" "+1000000000-12-31T23:59:59.999999999Z" "-1000000000-01-01T00:00:00Z"
            "stratified" "free-route" "sphinx" "udp" "datagrams" "one-way-datagrams"
            """.strip().split("\\s+"));

    private JsonEdits() {}

    /** A chunk that holds pairs of a value's place and its replacement, applied to the rest of the input. */
    public static byte[] read(Tape tape) {
        var edits = new Tape(tape.chunk());
        String json = new String(tape.rest(), StandardCharsets.ISO_8859_1);
        List<MatchResult> values = TOKEN.matcher(json)
                .results()
                .filter(token -> !token.group().endsWith(":"))
                .toList();
        // The last first, so that no replacement moves the places of the others.
        var chosen = new TreeMap<MatchResult, String>(
                Comparator.<MatchResult>comparingInt(MatchResult::start).reversed());
        while (edits.hasMore() && !values.isEmpty()) {
            MatchResult value = edits.oneOf(values);
            int choice = edits.below(VALUES.size() + 1);
            if (choice > 0) {
                chosen.put(value, VALUES.get(choice - 1));
            }
        }
        var edited = new StringBuilder(json);
        chosen.forEach((value, text) -> edited.replace(value.start(), value.end(), text));
        return edited.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    /** Adds the text to a seed, behind many edits that change nothing yet. */
    public static Seed seed(Seed start, String json) {
        byte[] edits = new byte[64];
        for (int pair = 0; pair < edits.length / 2; pair++) {
            edits[2 * pair] = (byte) pair;
        }
        return start.chunk(edits).raw(json);
    }
}
