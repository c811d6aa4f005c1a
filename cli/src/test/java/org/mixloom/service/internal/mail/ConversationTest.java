package org.mixloom.service.internal.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mixloom.api.socket.DatagramOption.DUPLEX;
import static org.mixloom.service.internal.mail.SimulatedPost.ONE_STORE;
import static org.mixloom.service.internal.mail.SimulatedPost.TWO_STORES;
import static org.mixloom.service.internal.mail.SimulatedPost.file;
import static org.mixloom.service.internal.mail.SimulatedPost.text;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mixloom.api.Bytes;
import org.mixloom.api.socket.DatagramSocket;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.socket.Sockets;
import org.mixloom.core.internal.host.Storage;
import org.mixloom.core.internal.settings.SettingsFile;
import org.mixloom.service.internal.mail.SimulatedPost.Person;
import org.mixloom.service.internal.mailbox.Box;
import org.mixloom.service.internal.mailbox.BoxMessage;
import org.mixloom.service.internal.mailbox.MailboxPlugin;

/** What two people can count on. */
class ConversationTest {
    @TempDir
    Path dir;

    private SimulatedPost post;
    private Person alice;
    private Person bob;

    private void meet(String network, String mailbox) throws IOException {
        meet(new SimulatedPost(network, mailbox, dir));
    }

    private void meet(SimulatedPost on) throws IOException {
        post = on;
        List<Person> pair = post.pair();
        alice = pair.get(0);
        bob = pair.get(1);
    }

    @ParameterizedTest
    @CsvSource({"web,1", "web-mixed,1", "loopix,2", "remailer,2"})
    void messagesAndFilesWaitForSomeoneWhoIsOfflineOnEveryShippedNetwork(String name, int copies) throws IOException {
        meet(new SimulatedPost(SettingsFile.read(Path.of("../config/networks/" + name + ".conf")), "", dir));
        alice.kill();
        List<Letter> letters = List.of(text("hello"), file("photo.jpg", 20_000), text(""));
        for (Letter letter : letters) {
            assertThat(bob.send("alice", letter)).isEqualTo(copies);
        }
        bob.kill();

        alice.start();
        assertThat(alice.fetchAndTake()).isEqualTo(letters);
        assertThat(alice.fetchAndTake()).isEmpty();
        alice.send("bob", text("thanks"));
        bob.start();
        bob.mail.poll(Duration.ofMillis(200));
        post.pass(post.network.mixingDelay().multipliedBy(100).plusSeconds(5));

        assertThat(bob.take()).containsExactly(text("thanks"));
        assertThat(alice.mail.contacts().get(0).code())
                .isEqualTo(bob.mail.contacts().get(0).code());
        assertThat(post.written).map(box -> box.body().length()).containsOnly(name.equals("remailer") ? 15_262 : 1342);
    }

    @Test
    void onAPaddedCascadeMailHasAChannelOfItsOwn() throws IOException {
        post = new SimulatedPost(SettingsFile.read(Path.of("../config/networks/web-mixed.conf")), "", dir);
        alice = post.new Person("alice");
        alice.mail.poll(Duration.ofSeconds(1));
        post.pass(Duration.ofSeconds(5));
        assertThat(post.stores.get(0).channels()).as("without contacts").isEqualTo(1);

        alice.mail.invite("bob");
        post.pass(Duration.ofSeconds(10));
        assertThat(post.stores.get(0).count("empty")).isPositive();
        assertThat(post.stores.get(0).channels()).isEqualTo(2);
    }

    @Test
    void peopleOnDifferentCascadesShareBothStoresAndOutliveOne() throws IOException {
        meet("mixes = 4, hops = 2, recoding.plugin = none", "");
        alice.moveTo(post.simulation.mixIds().get(0));
        bob.moveTo(post.simulation.mixIds().get(2));

        assertThat(bob.send("alice", file("across", 5000))).isEqualTo(2);
        post.stores.get(1).kill();

        assertThat(alice.fetch().silentStores()).isEqualTo(1);
        assertThat(alice.take()).containsExactly(file("across", 5000));
        assertThat(alice.send("bob", text("anyone?"))).as("copies").isEqualTo(1);
    }

    @Test
    void aHeadThatIsStoredAfterItsDayHasClosedIsWrittenAgain() throws IOException {
        meet(ONE_STORE, "");
        bob.send("alice", text("first"));
        assertThat(alice.fetchAndTake()).hasSize(1);
        // His laptop sleeps just as the head leaves, and she closes that day meanwhile.
        var asleep = new ArrayList<Runnable>();
        bob.requests = asleep::add;
        bob.patience = Optional.of(Duration.ofDays(3));
        CompletableFuture<Integer> sent = bob.begin(then -> bob.mail.send("alice", text("late"), then));
        post.pass(Duration.ofHours(31));
        assertThat(alice.fetchAndTake()).isEmpty();

        bob.requests = Runnable::run;
        assertThat(asleep).hasSize(1).first().satisfies(Runnable::run);
        post.pass(Duration.ofMinutes(1));

        assertThat(sent).isCompletedWithValue(1);
        assertThat(alice.fetchAndTake()).containsExactly(text("late"));
    }

    @Test
    void everyLengthAroundTheEdgeOfABoxArrivesWholeAndInOrder() throws IOException {
        meet(ONE_STORE, "");
        List<Letter> letters = IntStream.of(0, 1, 1275, 1276, 1277, 2601, 2602, 2603, 9000, 2, 3, 4)
                .mapToObj(bytes -> file("f", bytes))
                .toList();
        for (Letter letter : letters) {
            bob.send("alice", letter);
        }
        post.pass(Duration.ofDays(1));
        bob.send("alice", text("next day"));

        List<Letter> got = alice.fetchAndTake();
        assertThat(got.subList(0, 12)).isEqualTo(letters);
        assertThat(got.subList(12, got.size())).containsExactly(text("next day"));
    }

    @Test
    void anInvitationWorksOnceAndNotAfterTwoWeeks() throws IOException {
        post = new SimulatedPost(TWO_STORES, "", dir);
        alice = post.new Person("alice");
        bob = post.new Person("bob");
        Person carol = post.new Person("carol");
        String line = alice.mail.invite("bob");
        assertThatIOException()
                .isThrownBy(() -> alice.send("bob", text("early")))
                .withMessageContaining("not accepted");

        bob.accept("alice", "> \"" + line.substring(0, 70) + "\r\n> " + line.substring(70) + "\"\u00a0");
        int writes = post.written.size();
        assertThatIOException().isThrownBy(() -> carol.accept("alice", line)).withMessageContaining("only once");
        assertThat(post.written).hasSize(writes);
        assertThat(carol.mail.contacts()).isEmpty();
        assertThatIOException()
                .isThrownBy(() -> carol.accept("alice", line.substring(0, 900)))
                .withMessageContaining("cut short");

        alice.send("bob", text("now"));
        assertThat(bob.fetchAndTake()).containsExactly(text("now"));
        long made = ByteBuffer.wrap(Invitation.parse(line).content().toArray()).getInt();
        String late = Invitation.create("carol", made - 15, new SecureRandom())
                .invitation()
                .line();
        assertThatIOException().isThrownBy(() -> carol.accept("alice", late)).withMessageContaining("14 days");
    }

    @Test
    void ofTwoWhoAcceptAtTheSameMomentAtMostOneSucceeds() throws IOException {
        meet(TWO_STORES, "");
        Person carol = post.new Person("carol");
        String line = alice.mail.invite("either");
        CompletableFuture<Correspondent.Summary> first = bob.begin(then -> bob.mail.accept("her", line, then));
        CompletableFuture<Correspondent.Summary> second = carol.begin(then -> carol.mail.accept("her", line, then));
        post.pass(Duration.ofMinutes(1));

        assertThat(List.of(first, second))
                .allMatch(CompletableFuture::isDone)
                .anyMatch(CompletableFuture::isCompletedExceptionally);
    }

    @Test
    void expiredMessagesAreReportedOnceAndStallNothing() throws IOException {
        meet(ONE_STORE, "days = 2");
        for (int number = 0; number < 2 * Incoming.LOOK_AHEAD; number++) {
            bob.send("alice", text("old"));
        }
        alice.kill();
        bob.kill();
        post.stores.get(0).kill();
        post.pass(Duration.ofDays(40));
        post.stores.get(0).start("days = 2");
        alice.start();
        bob.start();
        bob.send("alice", text("new"));

        assertThat(alice.fetch().missing()).containsEntry("bob", 2 * Incoming.LOOK_AHEAD);
        assertThat(alice.take()).containsExactly(text("new"));
        assertThat(alice.fetch().missing()).isEmpty();
    }

    @Test
    void aLostHeadOrPartCostsOnlyItsOwnMessage() throws IOException {
        meet(ONE_STORE, "");
        Storage disk = post.stores.get(0).storage();
        bob.send("alice", text("head lost"));
        disk.remove(post.written.get(post.written.size() - 1).name());
        bob.send("alice", file("part lost", 4000));
        disk.remove(post.written.get(post.written.size() - 2).name());
        bob.send("alice", text("whole"));

        alice.mail.poll(Duration.ofMillis(100));
        post.pass(Duration.ofMinutes(1));
        assertThat(alice.take()).containsExactly(text("whole"));
        assertThat(alice.fetch().missing()).containsEntry("bob", 2);
    }

    @Test
    void aFullStoreRefusesClearlyKeepsTheOldAndLeavesNoHole() throws IOException {
        meet(ONE_STORE, "quota = 16KiB");
        bob.send("alice", file("fits", 11_000));
        for (int attempt = 0; attempt < 2 * Incoming.LOOK_AHEAD; attempt++) {
            assertThatIOException()
                    .isThrownBy(() -> bob.send("alice", text("refused")))
                    .withMessageContaining("full");
        }
        assertThat(alice.fetchAndTake()).containsExactly(file("fits", 11_000));

        post.stores.get(0).kill();
        post.stores.get(0).start("");
        bob.send("alice", text("room again"));
        Correspondent.Fetched fetched = alice.fetch();
        assertThat(fetched.missing()).isEmpty();
        assertThat(alice.take()).containsExactly(text("room again"));
    }

    @Test
    void aBusyStoreSlowsAWriterAndStillServesAReader() throws IOException {
        meet(ONE_STORE, "write-rate = 5");
        bob.send("alice", text("first"));
        CompletableFuture<Integer> big = bob.begin(then -> bob.mail.send("alice", file("big", 60_000), then));

        assertThat(alice.fetchAndTake()).containsExactly(text("first"));
        assertThat(big).isNotDone();
        post.pass(Duration.ofSeconds(30));
        assertThat(big).isCompleted();
        assertThat(post.stores.get(0).count("busy")).isPositive();
    }

    @Test
    void aFloodOfWritesFromOneChannelKeepsNoReaderOrWriterOut() throws IOException {
        assertThat(sendUnderAFlood("write-rate = 10", 1)).isCompletedWithValue(1);
        assertThat(alice.fetchAndTake()).containsExactly(file("f", 20_000));
    }

    @Test
    void aFloodOfWritesFromManyChannelsKeepsNoReaderOutAndAWriterIsToldOfIt() throws IOException {
        CompletableFuture<Integer> sent = sendUnderAFlood("write-rate = 5", 200);
        assertThatThrownBy(() -> sent.getNow(0)).hasMessageContaining("too busy");
        bob.send("alice", text("after"));
        assertThat(alice.fetchAndTake()).containsExactly(text("after"));
    }

    /** A hundred junk writes a second, during which Alice must get her mail. */
    private CompletableFuture<Integer> sendUnderAFlood(String mailbox, int channels) throws IOException {
        meet(ONE_STORE, mailbox);
        bob.send("alice", text("before"));
        Sockets flooder = post.new Person("mallory").client.node().sockets();
        post.pass(Duration.ofSeconds(1));
        int port =
                flooder.mixes().get(0).service(MailboxPlugin.NAME).orElseThrow().port();
        List<DatagramSocket> flood = IntStream.range(0, channels)
                .mapToObj(channel -> flooder.openDatagrams(
                        Destination.anyMix(port).isolatedBy("flood " + channel), Set.of(DUPLEX), answer -> {}))
                .toList();
        Box box = post.written.get(0);
        byte[] junk = new BoxMessage(
                        BoxMessage.Code.WRITE, Box.blank(box.name(), box.body().length()))
                .toDatagram();

        CompletableFuture<Integer> sent = bob.begin(then -> bob.mail.send("alice", file("f", 20_000), then));
        CompletableFuture<Correspondent.Fetched> fetched = alice.begin(alice.mail::fetch);
        for (int write = 0; write < 20_000 && !sent.isDone(); write++) {
            flood.get(write % channels).send(junk.clone());
            post.pass(Duration.ofMillis(10));
        }

        assertThat(post.stores.get(0).count("busy")).isGreaterThan(100);
        assertThat(fetched).isCompleted();
        assertThat(alice.take()).containsExactly(text("before"));
        return sent;
    }

    @Test
    void oneContactsLongMessageHoldsUpNoShortOneOfAnother() throws IOException {
        meet(ONE_STORE, "");
        Person carol = post.new Person("carol");
        carol.accept("alice", alice.mail.invite("carol"));
        bob.send("alice", file("long", 80_000));
        List<Letter> carols = List.of(file("short", 3000), file("long too", 9000));
        for (Letter letter : carols) {
            carol.send("alice", letter);
        }

        CompletableFuture<Correspondent.Fetched> fetched = alice.begin(alice.mail::fetch);
        post.simulation
                .clock()
                .runUntil(() -> alice.client.counters().counts().containsKey("mail.received"), Duration.ofMinutes(1));
        assertThat(alice.take()).containsExactly(carols.get(0));
        post.pass(Duration.ofSeconds(10));
        assertThat(fetched).isCompleted();
        assertThat(alice.take()).containsExactlyInAnyOrder(file("long", 80_000), carols.get(1));
    }

    @Test
    void oneContactCannotFillTheInboxForTheOthers() throws IOException {
        meet(ONE_STORE, "");
        alice.settings = "inbox-size = 128KiB";
        alice.restart();
        Person carol = post.new Person("carol");
        carol.accept("alice", alice.mail.invite("carol"));
        for (String word : List.of("1", "2", "3")) {
            bob.send("alice", text(word));
        }
        carol.send("alice", text("c"));

        assertThat(alice.fetch().problems()).singleElement().asString().contains("full", "bob");
        assertThat(alice.take()).containsExactly(text("1"), text("2"), text("c"));
        assertThat(alice.fetchAndTake()).containsExactly(text("3"));
    }

    @Test
    void whatAPollerLogsNamesNoContact() throws IOException {
        meet(ONE_STORE, "");
        bob.send("alice", text("hello"));
        Files.createDirectories(alice.data.resolve("mail/bob.json.tmp/in-the-way"));

        alice.mail.poll(Duration.ofMillis(100));
        post.pass(Duration.ofSeconds(10));

        assertThat(alice.trouble).isNotEmpty().noneMatch(line -> line.contains("bob"));
        assertThat(alice.fetch().problems()).anyMatch(problem -> problem.contains("bob"));
    }

    @Test
    void beyondItsLimitsAClientRefusesAndGoesOnServing() throws IOException {
        meet(ONE_STORE, "");
        var sent = new ArrayList<CompletableFuture<Integer>>();
        while (sent.size() < Correspondent.MAX_WAITING_MESSAGES) {
            sent.add(bob.begin(then -> bob.mail.send("alice", text("x"), then)));
        }
        assertThatIOException().isThrownBy(() -> bob.send("alice", text("y"))).withMessageContaining("too many");
        post.pass(Duration.ofSeconds(10));
        assertThat(sent).allMatch(each -> each.isDone() && !each.isCompletedExceptionally());
        assertThatIOException()
                .isThrownBy(() -> bob.send("alice", file("f", Letter.MAX_BYTES + 1)))
                .withMessageContaining("16 MiB");

        for (int number = 1; number < AddressBook.MAX_CONTACTS; number++) {
            bob.mail.invite("n" + number);
        }
        assertThatIOException().isThrownBy(() -> bob.mail.invite("more")).withMessageContaining("at most 256");
        assertThat(bob.send("alice", text("still"))).isEqualTo(1);
    }

    @Test
    void aClockThatIsAYearAheadErasesNothing() throws IOException {
        meet(ONE_STORE, "");
        bob.send("alice", text("before"));
        alice.send("bob", text("hello"));
        Contact.Conversation before = conversation(alice);
        alice.clockError = Duration.ofDays(365);
        alice.restart();
        alice.mail.poll(Duration.ofSeconds(1));

        assertThat(alice.fetch().problems()).isNotEmpty();
        assertThatIOException().isThrownBy(() -> alice.send("bob", text("never")));
        assertThat(conversation(alice)).isEqualTo(before);
    }

    @Test
    void aRestoredBackupSkipsTheStepsThatWereUsedSince() throws IOException {
        meet(ONE_STORE, "");
        Contact.Conversation backup = conversation(bob);
        bob.send("alice", text("one"));
        bob.send("alice", text("two"));
        bob.folder.save(backup);
        bob.restart();
        bob.send("alice", text("three"));

        assertThat(alice.fetchAndTake()).containsExactly(text("one"), text("two"), text("three"));
    }

    @Test
    void aChangedBoxIsNotBelievedAndTheOtherCopyIs() throws IOException {
        meet(TWO_STORES, "");
        bob.send("alice", file("f", 5000));
        var changed = new HashSet<Bytes>();
        for (Box box : post.written) {
            if (post.stores.get(0).holds(box)) {
                changed.add(box.name());
            }
        }
        alice.answers = answer -> {
            answer[500] ^= (byte)
                    (changed.contains(
                                    BoxMessage.read(answer).orElseThrow().box().name())
                            ? 1
                            : 0);
            return answer;
        };

        assertThat(alice.fetchAndTake()).containsExactly(file("f", 5000));
        assertThat(alice.client.counters().counts()).containsKey("mail.forged-answers");
    }

    @Test
    void aStoreThatHandsBackTheWritersOwnBoxStopsNothing() throws IOException {
        meet(TWO_STORES, "");
        Storage hostile = post.stores.get(0).storage();
        bob.answers = answer -> {
            Bytes name = BoxMessage.read(answer).orElseThrow().box().name();
            Box own = post.written.stream()
                    .filter(box -> box.name().equals(name))
                    .findFirst()
                    .orElseThrow();
            try {
                return hostile.get(name).isPresent() ? new BoxMessage(BoxMessage.Code.FOUND, own).toDatagram() : answer;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };

        assertThat(bob.send("alice", file("f", 2000))).as("copies").isEqualTo(1);
        assertThat(alice.fetchAndTake()).containsExactly(file("f", 2000));
    }

    @Test
    void aFilesNameStaysInTheInboxAndIsHarmless() throws IOException {
        meet(ONE_STORE, "");
        bob.send("alice", file("ü".repeat(120) + ".pdf", 10));
        for (String name :
                List.of("../../../evil", "/etc/passwd", "a\\..\\b", "..", "\u001b[2Jx\n", "a\u202egpj.exe", "\0 ")) {
            bob.send("alice", file(name, 10));
        }

        List<Letter> got = alice.fetchAndTake();
        assertThat(got.get(0).fileName()).endsWith(".pdf");
        assertThat(got.stream().skip(1).map(Letter::fileName))
                .containsExactly(".._.._.._evil", "_etc_passwd", "a_.._b", "._", "__2Jx_", "a_gpj.exe", "__");
    }

    static Contact.Conversation conversation(Person person) throws IOException {
        return (Contact.Conversation) person.folder.contacts().get(0);
    }
}
