package org.mixloom.core.internal.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** How Java names are written in settings, and which name a user may have meant. */
public final class Names {
    private Names() {}

    /** {@code FREE_ROUTE} is {@code free-route}. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** {@code meanDelay} is {@code mean-delay}. */
    static String ofComponent(String name) {
        return name.replaceAll("(?=\\p{Upper})", "-").toLowerCase(Locale.ROOT);
    }

    /** The valid name that is nearest to a wrong one. */
    public static Optional<String> nearest(String wrong, Collection<String> valid) {
        String typed = wrong.toLowerCase(Locale.ROOT);
        return valid.stream().min(Comparator.comparingDouble(name -> distance(typed, name)));
    }

    /** A sentence that offers the nearest name, with a space before it; empty if there are no names. */
    public static String suggest(String wrong, Collection<String> valid) {
        return nearest(wrong, valid)
                .map(name -> " The nearest is " + name + ".")
                .orElse("");
    }

    /** "a, b or c". */
    public static String either(List<String> names) {
        int last = names.size() - 1;
        return last < 1 ? String.join("", names) : String.join(", ", names.subList(0, last)) + " or " + names.get(last);
    }

    /** Relative to the length, or any short name would be nearer to {@code delay} than {@code mean-delay} is. */
    private static double distance(String a, String b) {
        return LevenshteinDistance.getDefaultInstance().apply(a, b) / (double) Math.max(a.length(), b.length());
    }
}
