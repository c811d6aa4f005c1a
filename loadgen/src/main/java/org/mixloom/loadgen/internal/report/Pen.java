package org.mixloom.loadgen.internal.report;

import java.util.List;

/** The look of a series. Colours and markers cycle at different lengths, so that 56 series all differ. */
record Pen(int style) {
    // After Okabe and Ito's palette for colour-blind readers, with its yellow darkened to show on white.
    private static final List<String> COLOURS =
            List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#222222", "#e69f00", "#56b4e9", "#7b3fb0");
    private static final List<String> MARKERS = List.of(
            "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z",
            "m-4-4h8v8h-8z",
            "m0-5.5l5.2 9h-10.4z",
            "m0-5.8l5 5.8l-5 5.8l-5-5.8z",
            "m0 5.5l5.2-9h-10.4z",
            "m-1.7-5.2h3.4v3.5h3.5v3.4h-3.5v3.5h-3.4v-3.5h-3.5v-3.4h3.5z",
            "m5.5 0l-9 5.2v-10.4z");
    private static final List<String> DASHES = List.of("none", "2 3", "9 3 2 3");

    String colour() {
        return COLOURS.get(style % COLOURS.size());
    }

    /** Each new round of the colours changes the line, and alternates filled and hollow markers. */
    String marker(double x, double y, String tip) {
        return Svg.format(
                "<path d='M%.1f %.1f%s' fill='%s' stroke-width='1.4'><title>%s</title></path>",
                x, y, MARKERS.get(style % MARKERS.size()), round() % 2 == 0 ? colour() : "#fff", tip);
    }

    String line(String points, Chart.Stroke stroke) {
        String dashes = stroke == Chart.Stroke.DASHED ? "6 4" : DASHES.get(round() % DASHES.size());
        return stroke == Chart.Stroke.NONE
                ? ""
                : Svg.format(
                        "<polyline points='%s' fill='none' stroke-width='1.7' stroke-linejoin='round' stroke-dasharray='%s'/>",
                        points, dashes);
    }

    private int round() {
        return style / COLOURS.size();
    }
}
