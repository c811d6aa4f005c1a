package org.mixloom.loadgen.internal.audit;

import com.typesafe.config.Config;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.adversary.AdversaryPlugin;
import org.mixloom.api.adversary.Goal;
import org.mixloom.api.adversary.View;
import org.mixloom.core.internal.settings.Chosen;
import org.mixloom.loadgen.internal.attack.Recording;
import org.mixloom.loadgen.internal.attack.Scoreboard;
import org.mixloom.loadgen.internal.experiment.Point;
import org.mixloom.loadgen.internal.run.Observed;

/** One population under some attacks, with the scores of each seat pooled over its runs. */
final class Study {
    private static final double LEAST_SHARE_ARRIVING = 0.5;

    private final Runs runs;
    private final Finding.Users users;
    private final List<Goal> goals;
    private final List<Chosen<AdversaryPlugin<?>>> attacks;
    private final Map<Seat, Scoreboard> boards = new EnumMap<>(Seat.class);
    private final Set<Seat> taken = new HashSet<>();
    private Optional<String> doubt = Optional.empty();
    private @Nullable Cost cost;

    Study(
            Runs runs,
            Finding.Users users,
            List<Seat> seats,
            List<Goal> goals,
            List<Chosen<AdversaryPlugin<?>>> attacks) {
        this.runs = runs;
        this.users = users;
        this.goals = goals;
        this.attacks = attacks.stream()
                .filter(attack -> goals.stream()
                        .anyMatch(goal -> Scoreboard.serves(attack.plugin().goal(), goal)))
                .toList();
        seats.forEach(seat -> boards.put(seat, new Scoreboard(runs.nextSeed())));
    }

    private void doubt(String why) {
        doubt = doubt.or(() -> Optional.of(why));
    }

    void simulate(IntFunction<Config> experiment, int clients) throws IOException {
        simulate(experiment, clients, clients, Optional.empty());
    }

    /** Repeats runs of at most this many clients until they have had that many users in all. */
    void simulate(IntFunction<Config> experiment, int clients, int inAll, Optional<Chosen<AdversaryPlugin<?>>> active)
            throws IOException {
        int size = runs.fitting(clients);
        Point point = runs.point(experiment.apply(size));
        int count = runs.repeats() * ((inAll + size - 1) / size);
        double heard = 0;
        for (int run = 0; run < count; run++) {
            Observed observed = runs.observe(point, List.copyOf(boards.keySet()), active);
            Recording recording = observed.recording();
            View links = recording.view(Seat.ALL_LINKS);
            cost = cost != null ? cost : Cost.of(observed, links, runs.network());
            heard += (double) recording.usersHeard() / size / count;
            if (recording.isFull()) {
                doubt("the recording was full before the run ended; use fewer clients and more repeats");
            }
            boards.forEach((seat, board) -> seat.takenIn(recording, links).forEach(place -> {
                taken.add(seat);
                board.add(recording, place.position(), attacks, place.users());
            }));
        }
        if (heard < LEAST_SHARE_ARRIVING) {
            doubt("most users got no message through");
        }
    }

    /** What the first run cost. */
    Cost cost() {
        return Objects.requireNonNull(cost);
    }

    /** A seat that the network does not have, such as the middle of two hops, has no finding. */
    List<Finding> findings() {
        var all = new ArrayList<Finding>();
        for (Goal goal : goals) {
            List<String> names = attacks.stream()
                    .filter(attack -> Scoreboard.serves(attack.plugin().goal(), goal))
                    .map(Chosen::name)
                    .toList();
            boards.forEach((seat, board) -> {
                if (taken.contains(seat) || doubt.isPresent()) {
                    all.add(Finding.of(users, seat, goal, board, names, doubt));
                }
            });
        }
        return all;
    }
}
