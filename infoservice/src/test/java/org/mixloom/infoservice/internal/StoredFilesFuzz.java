package org.mixloom.infoservice.internal;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.core.internal.directory.Directory;
import org.mixloom.core.internal.directory.EntryStore;
import org.mixloom.core.internal.hosted.Secrets;
import org.mixloom.core.internal.mail.MailSettings;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.directory.internal.document.Identity;
import org.mixloom.directory.internal.document.Json;
import org.mixloom.directory.internal.document.PinnedService;
import org.mixloom.directory.internal.document.Protocol;
import org.mixloom.directory.internal.document.Refusal;
import org.mixloom.directory.internal.document.Signed;
import org.mixloom.directory.internal.feed.DirectoryCache;
import org.mixloom.directory.internal.feed.Sequence;
import org.mixloom.directory.internal.health.Measurements;
import org.mixloom.node.internal.control.TrafficBudget;
import org.mixloom.node.internal.mail.MailFolder;
import org.mixloom.node.internal.store.FileEntryStore;
import org.mixloom.node.internal.store.FileSecrets;
import org.mixloom.node.internal.store.LinkKeys;
import org.mixloom.node.internal.store.ProtectionFloor;
import org.mixloom.node.internal.store.WayIn;
import org.mixloom.service.internal.mail.Contact;
import org.mixloom.testkit.internal.Damage;
import org.mixloom.testkit.internal.Seed;
import org.mixloom.testkit.internal.Tape;

/** The JSON files of a data folder and of its mail folder: damaged, and damaged under a fitting checksum. */
public final class StoredFilesFuzz {
    private static final Clock CLOCK = DocumentsFuzz.CLOCK;

    private interface Reader {
        void read() throws IOException;
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Stored(Path path, byte[] genuine, Reader reader) {}

    private static List<Stored> files;
    private static Path data;

    private StoredFilesFuzz() {}

    public static void fuzzerInitialize(String[] arguments) throws IOException {
        DocumentsFuzz.setLogLevel(Level.OFF);
        data = Files.createTempDirectory(Path.of(arguments[0]).getParent(), "state");
        files = new ArrayList<>();
        Identity self = DocumentsFuzz.identity(data, 1);
        addThoseOfAService(self);
        addThoseOfAMix();
        addThoseOfAClient(self.id());
        addTheScheduleOfAService();
        for (int file = 0; file < files.size(); file++) {
            Damage.none(Seed.of(file, 1)).save(arguments);
        }
        Damage.none(Seed.of(0, 0)).save(arguments);
    }

    private static void addThoseOfAService(Identity self) throws IOException {
        add(Identity.FILE, () -> Identity.load(data));
        self.certifyInto(data, CLOCK.instant(), CLOCK.instant().plusSeconds(60));
        add(Identity.SIGNING_FILE, () -> Identity.loadSigner(data));

        new Admissions(data).update(none -> List.of(new Admissions.Decision(true, self.id(), "Alice", 1)));
        add("admissions.json", () -> new Admissions(data).read());

        var policy = new ServicePolicy(
                "{\"hops\":1}",
                Duration.ofHours(3),
                List.of(new Directory.Admitted(self.id(), Optional.empty())),
                List.of(List.of(self.id())),
                Duration.ofDays(1),
                Optional.empty());
        var registry = new Registry(self, policy, data, CLOCK);
        registry.publish(Fixture.signed(self, 1, Fixture.descriptor(self, 1)));
        registry.review();
        List<PinnedService> pinned = List.of(new PinnedService(Fixture.ANY_PORT, self.publicKey()));
        new DirectoryCache(pinned, 1, data, CLOCK).accept(pinned.get(0), registry.issue());
        add(Registry.FILE, () -> new Registry(self, policy, data, CLOCK).page(Measurements.none(""), List.of(), ""));
        add("directory.json", () -> new DirectoryCache(pinned, 1, data, CLOCK));

        new BoardStore(policy, data).post(Signed.by(self, Protocol.POST, new Protocol.PostBody(1, "a", Bytes.EMPTY)));
        add("board/" + self.id() + ".json", () -> new BoardStore(policy, data).read("a"));
    }

    private static void addTheScheduleOfAService() throws IOException {
        NetworkSettings network = new Binder(Plugins.discover(List.of())).bind(NetworkSettings.class, "");
        new NetworkSchedule(data, json -> network).follow("{}", Optional.empty(), CLOCK.instant());
        add("network.json", () -> NetworkSchedule.inForce(data));
    }

    private static void addThoseOfAMix() throws IOException {
        var sequence = new Sequence(data, CLOCK);
        sequence.next();
        sequence.save();
        add("sequence.json", () -> new Sequence(data, CLOCK));

        new LinkKeys(data).next(true);
        add("link-key.json", () -> new LinkKeys(data).next(true));

        new TrafficBudget(data, () -> 1000, CLOCK::instant).close();
        add("traffic.json", () -> new TrafficBudget(data, () -> 0, CLOCK::instant).nextMonth());
    }

    private static void addThoseOfAClient(GlobalId mix) throws IOException {
        new FileEntryStore(data).save(List.of(new EntryStore.Entry(mix, Duration.ofHours(1), List.of(mix, mix))));
        add("entry.json", () -> new FileEntryStore(data));

        WayIn.in(data).write(new WayIn("{}", mix, Fixture.ANY_PORT, Bytes.EMPTY, "2030-01-01T00:00:00Z"));
        add(WayIn.FILE, () -> WayIn.in(data).read());

        var binder = new Binder(Plugins.discover(List.of()));
        new ProtectionFloor(data).require(binder.bind(NetworkSettings.class, ""));
        add("protection.json", () -> new ProtectionFloor(data).lower());

        new FileSecrets(data).get("site");
        add(
                "hosted/site.json",
                () -> assertThat(new FileSecrets(data).get("site")).hasSize(Secrets.BYTES));

        var mail = new MailFolder(data, binder.bind(MailSettings.class, ""));
        mail.save(Contact.Conversation.begin("bob", Bytes.of(new byte[32]), 20_000, true));
        add(
                "mail/bob.json",
                () -> assertThat(mail.contacts()).extracting(Contact::name).containsExactly("bob"));
    }

    private static void add(String name, Reader reader) throws IOException {
        files.add(new Stored(data.resolve(name), Files.readAllBytes(data.resolve(name)), reader));
    }

    public static void fuzzerTearDown() {
        DocumentsFuzz.setLogLevel(null);
    }

    /** A file is read, or refused by its name and left as it is. Under the old checksum, no changed content is read. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        var tape = new Tape(input);
        Stored file = tape.oneOf(files);
        boolean sealed = tape.flag();
        JsonNode genuine = Json.parse(file.genuine()).get("content");
        byte[] damaged = sealed ? seal(Damage.to(Json.write(genuine), tape)) : Damage.to(file.genuine(), tape);
        Files.write(file.path(), damaged);
        try {
            file.reader().read();
            if (!sealed) {
                assertThat(Json.parse(damaged).get("content")).isEqualTo(genuine);
            }
        } catch (IOException e) {
            assertThat(e).hasMessageContaining(file.path().toString());
            assertThat(damaged).isNotEqualTo(file.genuine());
            assertThat(Files.readAllBytes(file.path())).isEqualTo(damaged);
        } finally {
            Files.write(file.path(), file.genuine());
        }
    }

    static byte[] seal(byte[] content) {
        record Sealed(int format, Bytes sha256, JsonNode content) {}
        try {
            JsonNode tree = Json.parse(content);
            return Json.write(new Sealed(1, Bytes.of(Identity.sha256(Json.write(tree))), tree));
        } catch (Refusal noJson) {
            return content;
        }
    }
}
