package org.mixloom.simulation.internal.link;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.mixloom.api.transport.Frame;

/** Frames on their way between a transport's thread and the models' lane. */
final class Handoff {
    private static final int FULL_BYTES = 16 << 10;

    private final Queue<Frame> frames = new ArrayDeque<>(2);
    private final Runnable roomAgain;
    private long bytes;
    private boolean full;

    Handoff(Runnable roomAgain) {
        this.roomAgain = roomAgain;
    }

    /** Takes all of them, and returns false if no more should come until there is room again. */
    synchronized boolean add(List<Frame> more) {
        for (Frame frame : more) {
            frames.add(frame);
            bytes += frame.bytes().length;
        }
        full = bytes >= FULL_BYTES;
        return !full;
    }

    synchronized List<Frame> take(int maxBytes) {
        var taken = new ArrayList<Frame>();
        for (long before = bytes; before - bytes < maxBytes && !frames.isEmpty(); ) {
            Frame frame = frames.remove();
            bytes -= frame.bytes().length;
            taken.add(frame);
        }
        if (full && bytes < FULL_BYTES) {
            full = false;
            roomAgain.run();
        }
        return taken;
    }
}
