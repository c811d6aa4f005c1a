package org.mixloom.simulation.internal.link;

import java.util.Optional;
import org.mixloom.api.ByteSize;
import org.mixloom.api.InvalidSettingException;
import org.mixloom.api.Setting;

/** The queue in front of a link's bandwidth. RED follows Floyd and Jacobson (1993). */
public record QueueModel(
        @Setting(value = "drop-tail", doc = "Which frames a filling queue drops: drop-tail or red.")
        Discipline discipline,

        @Setting(min = "1", max = "1000000", doc = "Its size in frames. Default: 1000, unless bytes is set.")
        Optional<Integer> packets,

        @Setting(min = "1", max = "1GiB", doc = "Its size in bytes.")
        Optional<ByteSize> bytes,

        @Setting(value = "0.25", min = "0", max = "1", doc = "The average fill at which RED starts to drop.")
        double minThreshold,

        @Setting(value = "0.75", min = "0", max = "1", doc = "The average fill at which RED drops everything.")
        double maxThreshold,

        @Setting(value = "0.1", min = "0", max = "1", doc = "RED's chance of a drop just below max-threshold.")
        double maxProbability,

        @Setting(value = "0.002", min = "0.000001", max = "1", doc = "The weight of each arrival in RED's average.")
        double weight) {
    private static final int DEFAULT_PACKETS = 1000;

    /** Which frames a queue drops. */
    public enum Discipline {
        DROP_TAIL,
        RED
    }

    public QueueModel {
        if (packets.isPresent() && bytes.isPresent()) {
            throw new InvalidSettingException("bytes", "cannot stand beside packets: give the size one way");
        }
        if (minThreshold >= maxThreshold) {
            throw new InvalidSettingException("min-threshold", "must be less than max-threshold");
        }
    }

    /** How full such a queue is with this content, where 1 is full. */
    double fill(int frames, long size) {
        return bytes.isPresent()
                ? (double) size / bytes.get().bytes()
                : (double) frames / packets.orElse(DEFAULT_PACKETS);
    }
}
