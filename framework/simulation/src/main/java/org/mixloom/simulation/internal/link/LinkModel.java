package org.mixloom.simulation.internal.link;

import java.time.Duration;
import java.util.Optional;
import org.mixloom.api.InvalidSettingException;
import org.mixloom.api.Setting;

/** How one direction of a link behaves. */
public record LinkModel(
        @Setting(min = "0.001", max = "1000000", doc = "Megabits a second. Default: no limit.")
        Optional<Double> bandwidthMbit,

        @Setting(value = "0ms", min = "0ms", max = "1h", doc = "The time to cross the link, one way.")
        Duration delay,

        @Setting(
                value = "0ms",
                min = "0ms",
                max = "1h",
                doc = "Each frame's delay varies evenly by up to this much either way.")
        Duration jitter,

        @Setting(value = "0", min = "0", max = "0.99", doc = "The chance that a frame is lost.")
        double loss,

        @Setting(value = "0", min = "0", max = "1", doc = "The chance that a frame arrives twice.")
        double duplication,

        @Setting(value = "0", min = "0", max = "1", doc = "The chance that a frame is late by reorder-delay.")
        double reordering,

        @Setting(value = "10ms", min = "0ms", max = "1h", doc = "How late a reordered frame is.")
        Duration reorderDelay,

        @Setting(
                value = "0",
                min = "0",
                max = "65535",
                doc = "Bytes of lower layers' headers that each frame takes on the link.")
        int overhead,

        @Setting(doc = "Where frames wait for the bandwidth.")
        QueueModel queue,

        @Setting(
                value = "0",
                min = "0",
                max = "10000",
                doc = "Megabits a second of constant-rate traffic that shares the queue.")
        double crossTrafficMbit,

        @Setting(value = "1000", min = "40", max = "65535", doc = "The bytes in a packet of the cross traffic.")
        int crossTrafficSize) {

    public LinkModel {
        if (crossTrafficMbit > 0 && bandwidthMbit.isEmpty()) {
            throw new InvalidSettingException("cross-traffic-mbit", "needs bandwidth-mbit, or it takes nothing away");
        }
        if (jitter.compareTo(delay) > 0) {
            throw new InvalidSettingException("jitter", "must not be more than delay");
        }
    }

    /** A link that takes this long and has no other fault. */
    public static LinkModel delaying(Duration delay) {
        var unused = new QueueModel(QueueModel.Discipline.DROP_TAIL, Optional.empty(), Optional.empty(), 0, 1, 0, 1);
        return new LinkModel(Optional.empty(), delay, Duration.ZERO, 0, 0, 0, Duration.ZERO, 0, unused, 0, 1);
    }

    /** Whether it does nothing but take a fixed time. */
    public boolean onlyDelays() {
        return bandwidthMbit.isEmpty() && jitter.isZero() && loss == 0 && duplication == 0 && reordering == 0;
    }
}
