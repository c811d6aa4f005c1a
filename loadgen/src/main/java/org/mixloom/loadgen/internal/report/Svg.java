package org.mixloom.loadgen.internal.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.mixloom.loadgen.internal.report.Chart.Point;
import org.mixloom.loadgen.internal.report.Chart.Series;

/** Draws a chart. It measures no text, so it needs no font and gives the same bytes on every machine. */
final class Svg {
    private static final double LEFT = 84;
    private static final double TOP = 48;
    private static final double RIGHT = LEFT + 740;
    private static final double BOTTOM = TOP + 520;
    private static final double CHARACTER = 7.2;
    private static final double LEGEND_LINE = 21;
    private static final int MAX_LABEL = 64;

    /** Pointing at a series, or at its name, fades the others. */
    private static final String STYLE = "<style>svg:has(.series:hover) .series:not(:hover){opacity:.12}</style>";

    private final Chart chart;
    private final Axis x;
    private final Axis y;
    private final StringBuilder out = new StringBuilder();

    private Svg(Chart chart) {
        this.chart = chart;
        x = chart.categories()
                ? new Axis(false, -0.5, chart.ticks().size() - 0.5, LEFT, RIGHT)
                : Axis.covering(extent(Point::x, Point::xError), chart.x().log(), LEFT, RIGHT);
        y = Axis.covering(extent(Point::y, Point::yError), chart.y().log(), BOTTOM, TOP);
    }

    static String of(Chart chart) {
        return new Svg(chart).draw();
    }

    /** Every string among the values is escaped. */
    @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
    static String format(String template, Object... values) {
        return String.format(
                Locale.ROOT,
                template,
                Arrays.stream(values)
                        .map(value -> value instanceof String text ? Words.escape(text) : value)
                        .toArray());
    }

    private String draw() {
        double legend = widest(chart.series().stream().map(Series::label).toList());
        double below = drawXTicks();
        y.ticks().forEach((value, label) -> {
            grid(LEFT, y.pixel(value), RIGHT, y.pixel(value));
            text(LEFT - 8, y.pixel(value) + 4, "end", 0, label);
        });
        out.append(format("<path d='M%.0f %.0fV%.0fH%.0f' fill='none' stroke='#555'/>", LEFT, TOP, BOTTOM, RIGHT));
        out.append(format("<text x='%.0f' y='28' font-size='17' font-weight='600'>%s</text>", LEFT, chart.title()));
        text((LEFT + RIGHT) / 2, BOTTOM + below + 24, "middle", 0, label(chart.x()));
        text(18, (TOP + BOTTOM) / 2, "middle", -90, label(chart.y()));
        for (int index = 0; index < chart.series().size(); index++) {
            drawSeries(index);
        }
        double width = Math.max(
                RIGHT + (legend > 0 ? 64 + legend : 30), LEFT + chart.title().length() * 9.5);
        double height = Math.max(
                BOTTOM + below + 38, TOP + LEGEND_LINE * (chart.series().size() + 1));
        return format(
                        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %1$.0f %2$.0f' width='%1$.0f' height='%2$.0f' role='img'"
                                + " aria-label='%3$s' font-family='system-ui, Helvetica, Arial, sans-serif' font-size='13' fill='#222'>",
                        width, height, chart.title())
                + STYLE + "<rect width='100%' height='100%' fill='#fff'/>\n" + out + "</svg>\n";
    }

    /** Returns the height that the labels take. Those that would collide are slanted. */
    private double drawXTicks() {
        SortedMap<Double, String> ticks = chart.ticks().isEmpty() ? x.ticks() : chart.ticks();
        double widest = widest(ticks.values());
        double[] places = ticks.keySet().stream().mapToDouble(x::pixel).toArray();
        boolean slanted = IntStream.range(1, places.length).anyMatch(i -> places[i] - places[i - 1] < widest + 4);
        int angle = !slanted ? 0 : widest * Math.cos(Math.toRadians(40)) < places[0] ? -40 : -75;
        ticks.forEach((value, label) -> {
            grid(x.pixel(value), TOP, x.pixel(value), BOTTOM);
            text(
                    x.pixel(value),
                    BOTTOM + 18,
                    slanted ? "end" : "middle",
                    angle,
                    StringUtils.abbreviate(label, MAX_LABEL));
        });
        return 20 + widest * Math.sin(Math.toRadians(-angle));
    }

    private void drawSeries(int index) {
        Series series = chart.series().get(index);
        var pen = new Pen(series.style());
        List<Point> points = series.points().stream().filter(chart::shows).toList();
        // Series share a category's place, so they stand side by side in it.
        double shift =
                chart.categories() ? 0.5 * ((index + 0.5) / chart.series().size() - 0.5) : 0;
        out.append(format("<g class='series' stroke='%s'>", pen.colour()));
        if (!series.markers() && points.stream().anyMatch(point -> point.yError() > 0)) {
            var back = new ArrayList<>(points);
            Collections.reverse(back);
            out.append(format(
                    "<polygon points='%s %s' fill='%s' opacity='.15' stroke='none'/>",
                    path(points, 1), path(back, -1), pen.colour()));
        }
        out.append(pen.line(path(points, 0), series.stroke()));
        if (series.markers() || points.size() == 1) {
            points.forEach(point -> drawPoint(point, point.x() + shift, pen));
        }
        if (!series.label().isEmpty()) {
            double line = TOP + 8 + index * LEGEND_LINE;
            out.append(pen.line(format("%.0f,%2$.0f %3$.0f,%2$.0f", RIGHT + 18, line, RIGHT + 48), series.stroke()));
            out.append(series.markers() ? pen.marker(RIGHT + 33, line, series.label()) : "");
            text(RIGHT + 55, line + 4, "start", 0, StringUtils.abbreviate(series.label(), MAX_LABEL));
        }
        out.append("</g>\n");
    }

    private void drawPoint(Point point, double at, Pen pen) {
        double across = x.pixel(at);
        double down = y.pixel(point.y());
        if (point.yError() > 0) {
            out.append(format(
                    "<path class='interval' d='M%.1f %.1fh6h-3V%.1fh-3h6' fill='none'/>",
                    across - 3, y.pixel(point.y() - point.yError()), y.pixel(point.y() + point.yError())));
        }
        if (point.xError() > 0) {
            out.append(format(
                    "<path class='interval' d='M%.1f %.1fv6v-3H%.1fv-3v6' fill='none'/>",
                    x.pixel(at - point.xError()), down - 3, x.pixel(at + point.xError())));
        }
        String place = chart.ticks().getOrDefault(point.x(), Words.number(point.x(), 4));
        out.append(pen.marker(
                across, down, (point.about() + " (" + place + ", " + Words.number(point.y(), 4) + ")").strip()));
    }

    /** The points, moved by so many of their intervals. */
    private String path(List<Point> points, int errors) {
        return points.stream()
                .map(point -> format("%.1f,%.1f", x.pixel(point.x()), y.pixel(point.y() + errors * point.yError())))
                .collect(Collectors.joining(" "));
    }

    /** An interval may not stretch the axis below zero for a value that is not. */
    private double[] extent(ToDoubleFunction<Point> value, ToDoubleFunction<Point> error) {
        return chart.shown().stream()
                .flatMapToDouble(point -> {
                    double middle = value.applyAsDouble(point);
                    double half = error.applyAsDouble(point);
                    return DoubleStream.of(
                            middle, middle + half, Math.max(middle - half, middle < 0 ? middle - half : 0));
                })
                .toArray();
    }

    private void grid(double x1, double y1, double x2, double y2) {
        out.append(format("<path d='M%.1f %.1fL%.1f %.1f' stroke='#e6e8eb'/>", x1, y1, x2, y2));
    }

    private void text(double across, double down, String anchor, int angle, String text) {
        out.append(format(
                "<text transform='translate(%.1f %.1f) rotate(%d)' text-anchor='%s' stroke='none'>%s</text>\n",
                across, down, angle, anchor, text));
    }

    private static String label(Chart.Side side) {
        return side.label() + (side.log() ? ", log scale" : "");
    }

    private static double widest(Collection<String> labels) {
        return CHARACTER
                * Math.min(
                        MAX_LABEL,
                        labels.stream().mapToInt(String::length).max().orElse(0));
    }
}
