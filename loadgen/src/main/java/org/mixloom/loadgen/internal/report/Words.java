package org.mixloom.loadgen.internal.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;

/** How a report writes names and numbers. */
final class Words {
    private static final List<Map.Entry<String, String>> UNITS = List.of(
            Map.entry("_mb_s", "MB/s"),
            Map.entry("_mbit_s", "Mbit/s"),
            Map.entry("_per_s", "1/s"),
            Map.entry("_ns_per_byte", "ns per byte"),
            Map.entry("_s", "s"),
            Map.entry("_bits", "bits"),
            Map.entry("_bytes", "bytes"));

    private Words() {}

    /** Safe in HTML and SVG, as text or in an attribute. */
    static String escape(String text) {
        return StringEscapeUtils.escapeXml10(text);
    }

    /** {@code latency_mean_s} is "Latency mean (s)". A key's path stays as it is. */
    static String label(String column) {
        if (column.contains(".")) {
            return column;
        }
        String words = UNITS.stream()
                .filter(unit -> column.endsWith(unit.getKey()))
                .findFirst()
                .map(unit ->
                        column.substring(0, column.length() - unit.getKey().length()) + " (" + unit.getValue() + ")")
                .orElse(column);
        return StringUtils.capitalize(words.replace('_', ' ').replace(" cpu", " CPU"));
    }

    /** Rounded to so many digits, though never within the whole part. */
    static String number(double value, int digits) {
        double size = Math.abs(value);
        if (size != 0 && (size < 1e-5 || size >= 1e12)) {
            return new BigDecimal(value, new MathContext(digits))
                    .stripTrailingZeros()
                    .toString()
                    .toLowerCase(Locale.ROOT);
        }
        return size >= Math.pow(10, digits)
                ? String.format(Locale.ROOT, "%,.0f", value)
                : new BigDecimal(value, new MathContext(digits))
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
