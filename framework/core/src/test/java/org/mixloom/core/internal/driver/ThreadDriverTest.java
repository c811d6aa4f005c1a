package org.mixloom.core.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThreadDriverTest {
    @Test
    void setUpsBeyondTheQueueAreRefusedAndLanesGoOn() {
        var gate = new Semaphore(0);
        try (var driver = new ThreadDriver("test")) {
            long accepted = IntStream.range(0, 10_000)
                    .filter(i -> driver.trySetUp(gate::acquireUninterruptibly))
                    .count();
            var served = new CompletableFuture<Boolean>();
            driver.newLane("cells").execute(() -> served.complete(true));

            try {
                assertThat(accepted).isBetween(2048L, 2048L + driver.cores());
                assertThat(served).succeedsWithin(Duration.ofSeconds(30));
            } finally {
                gate.release(10_000);
            }
        }
    }
}
