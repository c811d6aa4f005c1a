package org.mixloom.infoservice.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.directory.internal.document.Identity;
import org.mixloom.directory.internal.document.Json;
import org.mixloom.directory.internal.document.PinnedService;
import org.mixloom.directory.internal.document.Protocol;
import org.mixloom.directory.internal.document.Refusal;
import org.mixloom.directory.internal.document.Signed;
import org.mixloom.directory.internal.document.SignedDirectory;
import org.mixloom.directory.internal.feed.DirectoryCache;
import org.mixloom.node.internal.control.TrafficBudget;
import org.mixloom.node.internal.store.FileEntryStore;

/** Content that has a good checksum or signature, and that no honest node would have written. */
class UnsoundContentTest {
    @TempDir
    Path dir;

    private Identity service;
    private Identity mix;

    @BeforeEach
    void makeKeys() throws IOException {
        service = Identity.create(dir.resolve("service"));
        mix = Identity.create(dir.resolve("mix"));
    }

    @Test
    void aDirectoryCannotRepeatAMixOrSlipOneIn() throws Refusal {
        var member = new Protocol.Member(mix.id(), "");
        Signed descriptor = Fixture.signed(mix, 1, Fixture.descriptor(mix, 1));
        assertThat(SignedDirectory.verify(
                                directory(List.of(member), List.of(mix.id()), List.of(descriptor)), service.publicKey())
                        .descriptors())
                .hasSize(1);

        Map.of(
                        directory(List.of(member, member), List.of(), List.of()), "admits a mix twice",
                        directory(List.of(member), List.of(mix.id(), mix.id()), List.of()), "repeats a mix",
                        directory(List.of(), List.of(mix.id()), List.of()), "not admitted",
                        directory(List.of(member), List.of(), List.of(descriptor, descriptor)), "describes a mix twice",
                        directory(List.of(), List.of(), List.of(descriptor)), "not admitted")
                .forEach((signed, reason) -> assertThatThrownBy(
                                () -> SignedDirectory.verify(signed, service.publicKey()))
                        .isInstanceOf(Refusal.class)
                        .hasMessageContaining(reason));
    }

    @Test
    void aStoredDocumentWhoseSignatureFailsNamesItsFile() throws IOException {
        var forged = new Signed(Signed.PROTOCOL, service.publicKey(), Bytes.EMPTY, Bytes.of(new byte[64]));
        List<PinnedService> pinned = List.of(new PinnedService(Fixture.ANY_PORT, service.publicKey()));

        assertNamed(
                "directory.json",
                Map.of("directories", List.of(forged)),
                () -> new DirectoryCache(pinned, 1, dir, Clock.systemUTC()));
        assertNamed(Registry.FILE, registryWith(forged, ""), this::openRegistry);
        assertNamed(
                Identity.SIGNING_FILE,
                Map.of("key", Map.of("secret-key", Bytes.of(new byte[32])), "certificate", forged),
                () -> Identity.loadSigner(dir));
    }

    @Test
    void aStoredTimeThatIsNoneNamesItsFile() throws IOException {
        assertNamed(
                Registry.FILE,
                registryWith(Fixture.signed(mix, 1, Fixture.descriptor(mix, 1)), "yesterday"),
                this::openRegistry);
        assertNamed(
                "entry.json",
                Map.of("entries", List.of(Map.of("mix", mix.id(), "down-since", "", "failed-for", "long"))),
                () -> new FileEntryStore(dir));
        assertNamed(
                "traffic.json",
                Map.of("year", Integer.MAX_VALUE, "month", 1, "bytes", 0),
                () -> new TrafficBudget(dir, () -> 0, Instant::now));
    }

    private void assertNamed(String name, Map<String, ?> content, ThrowingCallable reader) throws IOException {
        Path file = Files.write(dir.resolve(name), StoredFilesFuzz.seal(Json.write(content)));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        assertThatIOException().isThrownBy(reader).withMessageStartingWith(file + " is damaged");
    }

    private static Map<String, ?> registryWith(Signed descriptor, String downSince) {
        return Map.of(
                "sequence",
                1,
                "mixes",
                List.of(Map.of("descriptor", descriptor, "up", false, "down-since", downSince)));
    }

    private void openRegistry() throws IOException {
        var policy = new ServicePolicy(
                "{}", Duration.ofHours(1), List.of(), List.of(), Duration.ofHours(1), Optional.empty());
        new Registry(service, policy, dir, Clock.systemUTC());
    }

    private Signed directory(List<Protocol.Member> admitted, List<GlobalId> group, List<Signed> descriptors) {
        Instant now = Instant.now();
        return Signed.by(
                service,
                Protocol.DIRECTORY,
                new Protocol.DirectoryBody(1, now, now.plusSeconds(60), "{}", admitted, List.of(group), descriptors));
    }
}
