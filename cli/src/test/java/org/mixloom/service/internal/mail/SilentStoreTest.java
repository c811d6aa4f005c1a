package org.mixloom.service.internal.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mixloom.service.internal.mail.SimulatedPost.text;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mixloom.service.internal.mail.SimulatedPost.Person;

class SilentStoreTest {
    @TempDir
    Path dir;

    @Test
    void aDayStaysOpenForAStoreThatWasDownWhenItEnded() throws IOException {
        var post = new SimulatedPost(SimulatedPost.TWO_STORES, "", dir);
        List<Person> pair = post.pair();
        Person alice = pair.get(0);
        alice.fetch();
        post.stores.get(1).kill();
        assertThat(pair.get(1).send("alice", text("only copy"))).isEqualTo(1);
        pair.forEach(Person::kill);
        post.stores.get(0).kill();
        post.pass(Duration.ofHours(31));
        post.stores.get(1).start("");
        alice.start();

        assertThat(alice.fetch().silentStores()).isEqualTo(1);
        assertThat(alice.take()).isEmpty();

        post.stores.get(0).start("");
        post.pass(Duration.ofSeconds(10));
        assertThat(alice.fetchAndTake()).containsExactly(text("only copy"));
    }
}
