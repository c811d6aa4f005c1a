package org.mixloom.loadgen.internal.anonymity;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A uniform sample of the delivered messages, and the entropy of each one's origins (Serjantov and Danezis). */
final class EntropySample {
    static final String MEAN = "entropy_mean_bits";

    /** The work for one whole sample, counted in steps so that a seed gives one result on every machine. */
    private static final long MAX_STEPS = 400_000_000;

    /** A trace that places less than this has run out of history. */
    private static final double COMPLETE = 0.99;

    private static final class Slot {
        History.@Nullable Event waiting;
        boolean traced;
        double overMessages;
        double overSenders;
        double placed;

        Slot(History.Event waiting) {
            this.waiting = waiting;
        }
    }

    private final History history;
    private final int size;
    private final Random random;
    private final List<Slot> slots = new ArrayList<>();
    private long offered;

    EntropySample(History history, int size, Random random) {
        this.history = history;
        this.size = size;
        this.random = random;
    }

    /** Reservoir sampling. Tracing waits, since most early choices are replaced. */
    void offer(History.Event source) {
        long place = random.nextLong(++offered);
        if (slots.size() < size) {
            slots.add(new Slot(source));
        } else if (place < size) {
            slots.set((int) place, new Slot(source));
        }
    }

    /** Traces the messages chosen since the last call, as many as their share of the work allows. */
    void traceWaiting() {
        List<Slot> waiting =
                slots.stream().filter(slot -> slot.waiting != null).collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(waiting, random);
        long allowed = MAX_STEPS * waiting.size() / Math.max(1, slots.size());
        for (Slot slot : waiting) {
            if (allowed > 0) {
                History.Trace trace = history.trace(Objects.requireNonNull(slot.waiting));
                allowed -= trace.steps();
                slot.traced = true;
                slot.placed = trace.placed();
                slot.overMessages = trace.bitsOverMessages();
                slot.overSenders = trace.bitsOverSenders();
            }
            slot.waiting = null;
        }
    }

    void report(Map<String, Double> figures, List<String> notes) {
        traceWaiting();
        List<Slot> traced = slots.stream().filter(slot -> slot.traced).toList();
        if (traced.isEmpty()) {
            notes.add("No entropy is reported, since no message left a last mix after the warm-up.");
            return;
        }
        figures.put(MEAN, mean(traced, slot -> slot.overMessages));
        figures.put(
                "entropy_p5_bits",
                traced.stream().mapToDouble(slot -> slot.overMessages).sorted().toArray()[traced.size() / 20]);
        figures.put("entropy_senders_mean_bits", mean(traced, slot -> slot.overSenders));
        figures.put("entropy_samples", (double) traced.size());
        if (traced.size() < slots.size()) {
            notes.add("The pools are so large that only part of the sample was traced; entropy_samples says how many.");
        }
        if (mean(traced, slot -> slot.placed) < COMPLETE) {
            notes.add("Messages stay longer than the observer's history reaches. Their oldest possible origins are left"
                    + " out, so entropy is understated.");
        }
    }

    private static double mean(List<Slot> traced, ToDoubleFunction<Slot> value) {
        return traced.stream().mapToDouble(value).average().orElseThrow();
    }
}
