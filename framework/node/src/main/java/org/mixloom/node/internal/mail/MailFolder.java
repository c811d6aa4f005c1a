package org.mixloom.node.internal.mail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.mixloom.core.internal.mail.MailSettings;
import org.mixloom.directory.internal.document.StateFile;
import org.mixloom.node.internal.store.PrivateFiles;
import org.mixloom.service.internal.mail.Contact;
import org.mixloom.service.internal.mail.Letter;
import org.mixloom.service.internal.mail.MailStorage;

/** A client's contacts, each in a file of its own, and its inbox. Whoever uses it holds the data folder's lock. */
public final class MailFolder implements MailStorage {
    private static final String SUFFIX = ".json";

    /** One of the lists has the contact. */
    private record Stored(List<Contact.Invited> invited, List<Contact.Conversation> conversation) {}

    private final Path folder;
    private final Inbox inbox;
    private final long share;

    public MailFolder(Path dataDir, MailSettings settings) {
        folder = in(dataDir);
        inbox = new Inbox(settings.inbox().orElse(dataDir.resolve("inbox")));
        share = settings.inboxSize().bytes();
    }

    static Path in(Path dataDir) {
        return dataDir.toAbsolutePath().resolve("mail");
    }

    public Inbox inbox() {
        return inbox;
    }

    /** Also finishes what a crash has cut short. */
    @Override
    public List<Contact> contacts() throws IOException {
        PrivateFiles.keepFolderPrivate(folder);
        var contacts = new ArrayList<Contact>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                if (file.toString().endsWith(SUFFIX)) {
                    contactIn(file).ifPresent(contacts::add);
                } else if (file.toString().endsWith(SUFFIX + ".tmp")) {
                    Files.delete(file);
                }
            }
        }
        inbox.recover(item -> contacts.stream()
                .anyMatch(contact -> contact instanceof Contact.Conversation known
                        && known.name().equals(item.from())
                        && known.tally().arrived() >= item.number()));
        return contacts;
    }

    @Override
    public void save(Contact contact) throws IOException {
        state(folder.resolve(contact.name() + SUFFIX))
                .write(new Stored(
                        contact instanceof Contact.Invited invited ? List.of(invited) : List.of(),
                        contact instanceof Contact.Conversation known ? List.of(known) : List.of()));
    }

    @Override
    public void remove(String name) throws IOException {
        Files.deleteIfExists(folder.resolve(name + SUFFIX + ".tmp"));
        Files.deleteIfExists(folder.resolve(name + SUFFIX));
        PrivateFiles.sync(folder);
    }

    @Override
    public boolean hasRoom(String name, int bytes) throws IOException {
        return inbox.hasRoom(name, bytes, share);
    }

    @Override
    public long lastNumber(String name) throws IOException {
        return inbox.lastNumber(name);
    }

    @Override
    public void deliver(Contact.Conversation from, Letter letter) throws IOException {
        Path staged = inbox.stage(from.name(), from.tally().arrived(), letter);
        try {
            save(from);
        } catch (IOException e) {
            // An interrupt can fail the write after it has taken effect, and the letter is then the only copy.
            if (state(folder.resolve(from.name() + SUFFIX)).read().stream()
                    .noneMatch(stored -> stored.conversation().contains(from))) {
                Files.deleteIfExists(staged);
                throw e;
            }
        }
        inbox.publish(staged);
    }

    /** A copy under another name would bring back, at each start, keys that have been used and erased since. */
    private static Optional<Contact> contactIn(Path file) throws IOException {
        Optional<Stored> stored = state(file).read();
        if (stored.isEmpty()) {
            return Optional.empty();
        }
        var held = new ArrayList<Contact>(stored.get().invited());
        held.addAll(stored.get().conversation());
        if (held.size() != 1
                || !String.valueOf(file.getFileName()).equals(held.get(0).name() + SUFFIX)) {
            throw new IOException(file + " does not hold the contact of that name. If it is a copy, move it out of this"
                    + " folder. If it was renamed, give it its old name");
        }
        return Optional.of(held.get(0));
    }

    private static StateFile<Stored> state(Path file) {
        return StateFile.deletable(file, Stored.class, "the two of you must become contacts anew");
    }
}
