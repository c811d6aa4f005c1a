package org.mixloom.loadgen.internal.run;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.DoubleConsumer;
import org.mixloom.loadgen.internal.experiment.Experiment;
import org.mixloom.loadgen.internal.experiment.Plan;
import org.mixloom.loadgen.internal.experiment.Point;
import org.mixloom.loadgen.internal.results.MessageLog;
import org.mixloom.loadgen.internal.results.Results;

/** Runs all points of a plan and saves what they gave. Simulated points run side by side, real ones in turn. */
public final class Runner {
    private final Plan plan;
    private final Deployments deployments;
    private final PrintWriter log;
    private volatile boolean stopped;

    /** Progress goes to the log. */
    public Runner(Plan plan, Deployments deployments, PrintWriter log) {
        this.plan = plan;
        this.deployments = deployments;
        this.log = log;
    }

    /** Makes {@link #run} save what it has and return. Any thread may call it. */
    public void stop() {
        stopped = true;
    }

    /** Runs them, and fills the folder. If a point fails, those that finished are saved before its failure is thrown. */
    public Results run(Path folder) throws IOException {
        plan.checkInsecure();
        var results = new Results(plan, folder);
        int threads = plan.base().simulate() ? Runtime.getRuntime().availableProcessors() : 1;
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        var running = new ArrayList<CompletableFuture<Void>>();
        try (var progress = new Progress(
                plan.points().stream()
                        .mapToInt(point -> point.experiment().repeats())
                        .sum(),
                log)) {
            for (Point point : plan.points()) {
                // Every point draws the same seeds, so that points differ by their settings alone.
                var seeds = new SplittableRandom(point.experiment().seed());
                for (int repeat = 1; repeat <= point.experiment().repeats(); repeat++) {
                    var run = new Results.Run(point, repeat);
                    SplittableRandom own = seeds.split();
                    running.add(CompletableFuture.runAsync(() -> trial(run, own, results, progress.next()), pool)
                            .whenComplete((done, problem) -> {
                                if (problem != null) {
                                    stop();
                                }
                            }));
                }
            }
            CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            pool.shutdown();
            results.save();
        }
        return results;
    }

    private void trial(Results.Run run, SplittableRandom seeds, Results results, DoubleConsumer progress) {
        if (stopped) {
            return;
        }
        try (MessageLog messages = results.messages(run);
                Testbed bed = testbed(run.point(), seeds.nextLong())) {
            new Trial(run.point(), bed, seeds.nextLong(), messages, () -> stopped)
                    .run(progress)
                    .ifPresent(outcome -> results.add(run, outcome));
            progress.accept(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Testbed testbed(Point point, long seed) throws IOException {
        Experiment experiment = point.experiment();
        if (experiment.simulate()) {
            return new SimulatedBed(point, seed);
        } else if (!experiment.remote()) {
            return new RealBed(point, seed, Optional.empty());
        }
        return new RealBed(
                point,
                seed,
                Optional.of(
                        experiment.clientFile().isPresent()
                                ? deployments.join(experiment.clientFile().get())
                                : deployments.start(point.network(), experiment.node())));
    }
}
