package org.mixloom.node.internal.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mixloom.api.ByteSize;
import org.mixloom.api.Bytes;
import org.mixloom.core.internal.mail.MailSettings;
import org.mixloom.service.internal.mail.Contact;
import org.mixloom.service.internal.mail.Letter;
import org.mixloom.service.internal.mail.Tally;

/** No message is lost or doubled, and no used key comes back. */
class MailFolderTest {
    @TempDir
    Path dir;

    private MailFolder folder;

    @BeforeEach
    void open() throws IOException {
        folder = new MailFolder(dir, new MailSettings(Duration.ofSeconds(1), Optional.empty(), new ByteSize(1 << 20)));
        folder.contacts();
        folder.deliver(bobAfter(1), text("one"));
    }

    @Test
    void aCopyOfAContactsFileIsRefusedByName() throws IOException {
        Path copy = Files.copy(dir.resolve("mail/bob.json"), dir.resolve("mail/bob_old.json"));
        folder.deliver(bobAfter(2), text("two"));

        assertThatIOException().isThrownBy(folder::contacts).withMessageContaining(copy + " does not hold");
        Files.delete(copy);
        assertThat(folder.contacts()).containsExactly(bobAfter(2));
    }

    @Test
    void keysThatACrashLeftInAHalfWrittenFileAreDeleted() throws IOException {
        Path left = Files.copy(dir.resolve("mail/bob.json"), dir.resolve("mail/bob.json.tmp"));

        assertThat(folder.contacts()).containsExactly(bobAfter(1));
        assertThat(left).doesNotExist();
    }

    @Test
    void aLetterThatCannotBeCountedIsNotKept() throws IOException {
        Files.createDirectories(dir.resolve("mail/bob.json.tmp/in-the-way"));

        assertThatIOException().isThrownBy(() -> folder.deliver(bobAfter(2), text("two")));
        assertThat(dir.resolve("inbox").toFile().list()).containsExactly("bob.1.txt");
    }

    @Test
    void theInboxIsNotMovedOntoItself() throws IOException {
        Path alias = Files.createSymbolicLink(dir.resolve("alias"), dir.resolve("inbox"));

        assertThatIOException()
                .isThrownBy(() -> folder.inbox().moveTo(alias, item -> {}))
                .withMessageContaining("own inbox");
        assertThat(dir.resolve("inbox/bob.1.txt")).hasContent("one");
    }

    /** An archive stands for another disk, to which no file can be renamed. */
    @Test
    void onAnotherDiskNothingIsReplacedAndACopyFromBeforeACrashIsNotDoubled() throws IOException {
        folder.deliver(bobAfter(2), text("two"));
        folder.deliver(bobAfter(3), text("three"));
        try (FileSystem disk = FileSystems.newFileSystem(dir.resolve("disk.zip"), Map.of("create", "true"))) {
            Path out = Files.createDirectory(disk.getPath("/out"));
            Files.writeString(out.resolve("bob.1.txt"), "one");
            Files.writeString(out.resolve("bob.2.txt"), "from an earlier bob");
            Files.writeString(out.resolve(".bob.3.txt.part"), "thr");

            folder.inbox().moveTo(out, item -> assertThat(item.path()).exists());

            var found = new TreeMap<String, String>();
            try (var files = Files.newDirectoryStream(out)) {
                for (Path file : files) {
                    found.put(file.getFileName().toString(), Files.readString(file));
                }
            }
            assertThat(found)
                    .isEqualTo(Map.of(
                            "bob.1.txt",
                            "one",
                            "bob.2.txt",
                            "from an earlier bob",
                            "2.bob.2.txt",
                            "two",
                            "bob.3.txt",
                            "three"));
        }
        assertThat(dir.resolve("inbox").toFile().list()).containsExactly(".lock");
    }

    private static Contact.Conversation bobAfter(int messages) {
        var bob = Contact.Conversation.begin("bob", Bytes.of(new byte[32]), 20_000, true);
        return new Contact.Conversation(
                "bob",
                bob.code(),
                bob.greeting(),
                bob.outgoing(),
                bob.incoming(),
                new Tally(messages, messages, messages, 0, List.of()));
    }

    private static Letter text(String text) {
        return new Letter("", Bytes.of(text.getBytes(StandardCharsets.UTF_8)));
    }
}
