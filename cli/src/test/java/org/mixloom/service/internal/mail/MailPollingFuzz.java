package org.mixloom.service.internal.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mixloom.service.internal.mail.SimulatedPost.file;
import static org.mixloom.service.internal.mail.SimulatedPost.text;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.mixloom.core.internal.host.CloseStack;
import org.mixloom.node.internal.store.Folders;
import org.mixloom.service.internal.mail.SimulatedPost.Person;
import org.mixloom.testkit.internal.Seed;
import org.mixloom.testkit.internal.Tape;

/** A reader's running client, in virtual time, and a store that lies to it. */
public final class MailPollingFuzz {
    private static final List<Letter> LETTERS = List.of(text("first"), file("long", 3000), text("last"));
    private static final int MOST_STEPS = 8;

    private MailPollingFuzz() {}

    public static void fuzzerInitialize(String[] arguments) throws IOException {
        Seed.of(0, 0, 0, 0, 0).save(arguments);
        Seed.of(0, 1, 4, 0, 1, 9, 1, 0, 2)
                .chunk("x")
                .then(0, 100, 2, 0, 3, 0, 4, 7)
                .save(arguments);
    }

    /** Whatever the store has said, each letter arrives once and whole when it is honest again. Later ones may overtake. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        var tape = new Tape(input);
        try (var parts = new CloseStack()) {
            var post = new SimulatedPost(SimulatedPost.ONE_STORE, "", Folders.temporary(parts));
            List<Person> pair = post.pair();
            Person reader = pair.get(0);
            for (Letter letter : LETTERS) {
                pair.get(1).send("alice", letter);
            }
            var earlier = new ArrayList<byte[]>();
            reader.answers = answer -> {
                earlier.add(answer);
                return lie(tape, answer, earlier);
            };
            for (int step = 0; step < MOST_STEPS && tape.hasMore(); step++) {
                switch (tape.below(3)) {
                    case 0 -> reader.fetch();
                    case 1 -> reader.restart();
                    default -> {
                        reader.mail.poll(Duration.ofSeconds(1));
                        post.pass(Duration.ofSeconds(5));
                    }
                }
            }
            reader.answers = UnaryOperator.identity();
            post.pass(Duration.ofSeconds(30));
            assertThat(reader.fetchAndTake()).containsExactlyInAnyOrderElementsOf(LETTERS);
        }
    }

    private static byte[] lie(Tape tape, byte[] answer, List<byte[]> earlier) {
        return switch (tape.below(5)) {
            case 0 -> answer;
            case 1 -> withCode(answer.clone(), tape.below(11));
            case 2 -> tape.patched(answer);
            case 3 -> tape.oneOf(earlier);
            default -> Arrays.copyOf(answer, 8 * tape.below(256));
        };
    }

    private static byte[] withCode(byte[] answer, int code) {
        answer[1] = (byte) code;
        return answer;
    }
}
