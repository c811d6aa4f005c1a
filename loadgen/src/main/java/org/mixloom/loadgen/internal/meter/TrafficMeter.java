package org.mixloom.loadgen.internal.meter;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.mixloom.core.internal.driver.Driver;
import org.mixloom.loadgen.internal.experiment.ClientGroup;
import org.mixloom.loadgen.internal.experiment.GroupSettings;
import org.mixloom.loadgen.internal.traffic.LoadSource;
import org.mixloom.loadgen.internal.traffic.MessageHead;
import org.mixloom.simulation.internal.VirtualDriver;

/**
 * Follows the generated messages of one run. A message is measured if it was due within the window, whenever it
 * arrives. Throughput counts the bytes that arrive within the window. Any thread may call it.
 */
public final class TrafficMeter implements LoadSource.Watcher {
    /** Hears each measured request and reply that arrives. */
    public interface Journal {
        void record(MessageHead message, String group, long sinceStart, long took);
    }

    /** What a group did since the last step of the time series. */
    private static final class Step {
        long sent;
        long delivered;
        long bytes;
        double latency;
    }

    private final List<String> groups;
    private final int[] groupOf;
    private final long[] clientBytes;
    private final List<TrafficTotals> flows;
    private final Step[] steps;
    private final LongSupplier clock;
    private final long calendarAhead;
    private final Journal journal;
    private final boolean shared;
    private long start;
    private long from = Long.MAX_VALUE;
    private long until = Long.MAX_VALUE;
    private long lastArrival;
    private long underWay;
    private long awaited;
    private long arrivals;

    public TrafficMeter(List<ClientGroup> clients, Driver driver, Journal journal) {
        this.journal = journal;
        shared = !(driver instanceof VirtualDriver);
        groups = clients.stream().map(ClientGroup::name).toList();
        groupOf = IntStream.range(0, clients.size())
                .flatMap(group ->
                        IntStream.range(0, clients.get(group).clients()).map(client -> group))
                .toArray();
        clientBytes = new long[groupOf.length];
        flows = clients.stream().map(unused -> new TrafficTotals()).toList();
        steps = clients.stream().map(unused -> new Step()).toArray(Step[]::new);
        clock = driver::now;
        calendarAhead = MessageHead.nanosOf(driver.wallClock()) - driver.now();
    }

    /** Sets when the load starts, and the window. */
    public synchronized void plan(long start, long from, long until) {
        this.start = start;
        this.from = from;
        this.until = until;
    }

    /** Ends the window now, if it is still open. */
    public synchronized void cut() {
        until = Math.min(until, clock.getAsLong());
    }

    @Override
    public void sent(MessageHead request) {
        if (shared) {
            synchronized (this) {
                countSent(request);
            }
        } else {
            countSent(request);
        }
    }

    private void countSent(MessageHead request) {
        steps[groupOf[request.client()]].sent++;
        underWay++;
        if (within(request.due())) {
            TrafficTotals flow = flows.get(groupOf[request.client()]);
            flow.sent++;
            flow.asked += request.replySize() > 0 ? 1 : 0;
            awaited += request.replySize() > 0 ? 2 : 1;
        }
    }

    /** A request has reached a sink in this process. */
    public void arrived(MessageHead request) {
        arrive(request, false, clock.getAsLong());
    }

    @Override
    public void answered(MessageHead answer) {
        boolean reply = answer.type() == MessageHead.Type.REPLY;
        arrive(answer, reply, reply ? clock.getAsLong() : answer.arrived() - calendarAhead);
    }

    /** How many measured requests and replies have not arrived. */
    public synchronized long awaited() {
        return awaited;
    }

    /** How many of them have. */
    public synchronized long arrivals() {
        return arrivals;
    }

    /** How many requests, measured or not, have not arrived. */
    public synchronized long underWay() {
        return underWay;
    }

    public synchronized long lastArrival() {
        return lastArrival;
    }

    public synchronized long bytes() {
        return Arrays.stream(clientBytes).sum();
    }

    /** The figures since the last call, which was that long ago. */
    public synchronized Map<String, Double> step(double seconds) {
        var figures = new LinkedHashMap<String, Double>();
        var all = new Step();
        for (Step step : steps) {
            all.sent += step.sent;
            all.delivered += step.delivered;
            all.bytes += step.bytes;
            all.latency += step.latency;
        }
        describe("", all, seconds, figures);
        for (int group = 0; group < steps.length; group++) {
            if (named()) {
                describe(groups.get(group) + ".", steps[group], seconds, figures);
            }
            steps[group] = new Step();
        }
        return figures;
    }

    /** The figures of a window of that length: of all clients, and then of each group. */
    public synchronized Map<String, Double> figures(double seconds) {
        var figures = new LinkedHashMap<String, Double>();
        describe("", total(), client -> true, seconds, figures);
        for (int index = 0; named() && index < flows.size(); index++) {
            int group = index;
            describe(groups.get(group) + ".", flows.get(group), client -> groupOf[client] == group, seconds, figures);
        }
        return figures;
    }

    /** The latencies of all clients, and then of each group. */
    public synchronized Map<String, Times> latencies() {
        var latencies = new LinkedHashMap<>(Map.of(GroupSettings.ALL, total().latency));
        for (int group = 0; named() && group < flows.size(); group++) {
            var copy = new Times();
            copy.add(flows.get(group).latency);
            latencies.put(groups.get(group), copy);
        }
        return latencies;
    }

    private void arrive(MessageHead message, boolean reply, long time) {
        if (shared) {
            synchronized (this) {
                countArrival(message, reply, time);
            }
        } else {
            countArrival(message, reply, time);
        }
    }

    private void countArrival(MessageHead message, boolean reply, long time) {
        int group = groupOf[message.client()];
        int bytes = reply ? message.replySize() : message.size();
        long took = time - message.due();
        steps[group].bytes += bytes;
        if (!reply) {
            underWay--;
            steps[group].delivered++;
            steps[group].latency += (double) took;
        }
        TrafficTotals flow = flows.get(group);
        if (within(time)) {
            flow.bytes += bytes;
            clientBytes[message.client()] += bytes;
        }
        if (within(message.due())) {
            (reply ? flow.response : flow.latency).add(took);
            lastArrival = Math.max(lastArrival, time);
            awaited--;
            arrivals++;
            journal.record(message, groups.get(group), message.due() - start, took);
        }
    }

    private boolean within(long time) {
        return time >= from && time < until;
    }

    private boolean named() {
        return !groups.get(0).equals(GroupSettings.ALL);
    }

    private TrafficTotals total() {
        var all = new TrafficTotals();
        flows.forEach(all::add);
        return all;
    }

    private void describe(
            String prefix, TrafficTotals flow, IntPredicate member, double seconds, Map<String, Double> figures) {
        flow.describe(prefix, seconds, figures);
        double[] shares = IntStream.range(0, groupOf.length)
                .filter(member)
                .mapToDouble(client -> (double) clientBytes[client])
                .toArray();
        if (flow.bytes > 0) {
            double sum = (double) flow.bytes;
            figures.put(
                    prefix + "fairness",
                    sum
                            * sum
                            / shares.length
                            / Arrays.stream(shares).map(share -> share * share).sum());
        }
        if (shares.length > 0) {
            figures.put(prefix + "client_throughput_mb_s", (double) flow.bytes / seconds / 1e6 / shares.length);
        }
    }

    private static void describe(String prefix, Step step, double seconds, Map<String, Double> figures) {
        figures.put(prefix + "sent", (double) step.sent);
        figures.put(prefix + "delivered", (double) step.delivered);
        figures.put(prefix + "throughput_mb_s", (double) step.bytes / seconds / 1e6);
        if (step.delivered > 0) {
            figures.put(prefix + "latency_mean_s", step.latency / (double) step.delivered / 1e9);
        }
    }
}
