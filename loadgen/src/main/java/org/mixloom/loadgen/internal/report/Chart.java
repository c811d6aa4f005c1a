package org.mixloom.loadgen.internal.report;

import java.util.List;
import java.util.SortedMap;

/**
 * A plot, ready to draw.
 *
 * @param ticks names for places on the x axis, or empty to let the axis choose
 * @param categories whether those places are all that the axis has
 */
record Chart(String title, Side x, Side y, SortedMap<Double, String> ticks, boolean categories, List<Series> series) {
    record Side(String label, boolean log) {
        boolean shows(double value) {
            return Double.isFinite(value) && (!log || value > 0);
        }
    }

    /** A value with the half-widths of its 95% intervals, which are zero if there are none. */
    record Point(double x, double y, double xError, double yError, String about) {}

    /**
     * Points that belong together.
     *
     * @param style series of one style have one colour and marker
     */
    record Series(String label, int style, boolean markers, Stroke stroke, List<Point> points) {}

    enum Stroke {
        NONE,
        SOLID,
        DASHED
    }

    boolean shows(Point point) {
        return x.shows(point.x()) && y.shows(point.y());
    }

    List<Point> shown() {
        return series.stream()
                .flatMap(one -> one.points().stream())
                .filter(this::shows)
                .toList();
    }

    /** What a reader must know and cannot see. */
    String caption() {
        long all = series.stream().mapToLong(one -> one.points().size()).sum();
        long hidden = all - shown().size();
        boolean intervals = shown().stream().anyMatch(point -> point.xError() > 0 || point.yError() > 0);
        return (intervals ? "Bars and bands are 95% intervals over the repeats. " : "")
                + (hidden == 0
                        ? ""
                        : hidden + " of " + all + " points are not drawn, since they have no value"
                                + (x.log() || y.log() ? " or one that a log axis cannot show. " : ". "));
    }
}
