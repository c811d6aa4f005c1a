package org.mixloom.loadgen.internal.audit;

import com.typesafe.config.Config;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.mixloom.api.adversary.AdversaryPlugin;
import org.mixloom.api.adversary.View;
import org.mixloom.core.internal.claims.Claims.Adversary;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Chosen;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.Overrides;
import org.mixloom.loadgen.internal.attack.Position;
import org.mixloom.loadgen.internal.experiment.Plan;
import org.mixloom.loadgen.internal.experiment.Point;
import org.mixloom.loadgen.internal.run.Evaluator;
import org.mixloom.loadgen.internal.run.Observed;

/** Simulates the populations of one audit. All seeds come from one, so the order of the calls decides the figures. */
final class Runs {
    private final Plugins plugins;
    private final NetworkSettings network;
    private final Populations populations;
    private final int repeats;
    private final Evaluator evaluator;
    private final SplittableRandom seeds;
    private double coverPerSecond;

    Runs(Plugins plugins, NetworkSettings network, Populations populations, int repeats, long seed) {
        this.plugins = plugins;
        this.network = network;
        this.populations = populations;
        this.repeats = repeats;
        evaluator = new Evaluator(plugins, List.of(), line -> {});
        seeds = new SplittableRandom(seed);
    }

    NetworkSettings network() {
        return network;
    }

    int repeats() {
        return repeats;
    }

    long nextSeed() {
        return seeds.nextLong();
    }

    /** What an idle user costs. Later populations are sized by that cover traffic. */
    Cost measureIdle() throws IOException {
        Observed idle = observe(point(populations.idle()), List.of(), Optional.empty());
        View cover = idle.recording().view(Seat.ALL_LINKS);
        coverPerSecond = network.peerToPeer() ? 0 : Cost.framesPerSecond(cover, network, false);
        return Cost.of(idle, cover, network);
    }

    double coverPerSecond() {
        return coverPerSecond;
    }

    /** How many of that many clients one run can hold. */
    int fitting(int clients) {
        return populations.fitting(clients, coverPerSecond);
    }

    Point point(Config experiment) {
        return new Plan(experiment, Overrides.NONE, plugins).points().get(0);
    }

    Observed observe(Point point, List<Seat> seats, Optional<Chosen<AdversaryPlugin<?>>> active) throws IOException {
        Set<Integer> mixes = IntStream.rangeClosed(1, network.mixes()).boxed().collect(Collectors.toSet());
        boolean inside = seats.stream().anyMatch(seat -> seat.adversary() == Adversary.OPERATOR);
        return evaluator
                .observe(point, nextSeed(), List.of(inside ? new Position(true, mixes, true) : Seat.ALL_LINKS), active)
                .orElseThrow(() -> new IOException("the simulated network did not start"));
    }
}
