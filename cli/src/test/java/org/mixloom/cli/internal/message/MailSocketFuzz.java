package org.mixloom.cli.internal.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.mixloom.core.internal.host.CloseStack;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NodeSettings;
import org.mixloom.loadgen.internal.network.NodeFile;
import org.mixloom.node.internal.mail.LocalMailer;
import org.mixloom.node.internal.mail.MailServer;
import org.mixloom.node.internal.mail.Mailer;
import org.mixloom.node.internal.mail.RemoteMailer;
import org.mixloom.node.internal.store.Folders;
import org.mixloom.service.internal.mail.Correspondent;
import org.mixloom.testkit.internal.JsonEdits;
import org.mixloom.testkit.internal.Seed;
import org.mixloom.testkit.internal.Tape;

/** What a command says to a running client, through the real socket in a data folder of the target's own. */
public final class MailSocketFuzz {
    private static final List<Throwable> UNCAUGHT = new CopyOnWriteArrayList<>();

    private static Thread.UncaughtExceptionHandler handler;
    private static CloseStack parts;
    private static Path data;

    private MailSocketFuzz() {}

    public static void fuzzerInitialize(String[] arguments) throws IOException {
        handler = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            if (thread.getName().startsWith("client-mail")) {
                UNCAUGHT.add(failure);
            }
        });
        parts = new CloseStack();
        // A socket's path must be short.
        data = Folders.temporary(parts);
        LocalMailer mailer = parts.add(LocalMailer.offline(new Binder(Plugins.discover(List.of()))
                .bind(NodeSettings.class, "data-dir = " + NodeFile.quoted(data))));
        parts.add(new MailServer(data, mailer));
        // Cut short, since a whole invitation would wait a minute for the network.
        String line = mailer.invite("carol").substring(0, 100);
        mailer.remove("carol");
        for (String verb : List.of("INVITE", "ACCEPT", "LIST", "REMOVE", "SEND", "FETCH", "INBOX")) {
            String request = "{\"verb\":\"%s\",\"name\":\"bob\",\"text\":\"%s\",\"content-bytes\":2}"
                    .formatted(verb, verb.equals("ACCEPT") ? line : "a.txt");
            JsonEdits.seed(Seed.of(0).chunk("hi"), request).save(arguments);
        }
    }

    public static void fuzzerTearDown() {
        parts.close();
        Thread.setDefaultUncaughtExceptionHandler(handler);
    }

    /** The client answers or hangs up, serves the next command, and keeps contacts only in files of their names. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        var tape = new Tape(input);
        int lengthError = (byte) tape.below(256);
        byte[] content = tape.chunk();
        byte[] request = JsonEdits.read(tape);
        var answer = new ByteArrayOutputStream();
        try (var command = SocketChannel.open(UnixDomainSocketAddress.of(data.resolve("mail/socket")))) {
            command.write(ByteBuffer.allocate(Integer.BYTES + request.length + content.length)
                    .putInt(request.length + lengthError)
                    .put(request)
                    .put(content)
                    .flip());
            command.shutdownOutput();
            Channels.newInputStream(command).transferTo(answer);
        } catch (SocketException hungUp) {
            // It closed with bytes unread.
        }
        assertThat(answer.toString(StandardCharsets.ISO_8859_1))
                .doesNotContainPattern("java\\.(lang|util)\\.\\w+Exception");
        try (Mailer next = RemoteMailer.connect(data).orElseThrow()) {
            for (Correspondent.Summary contact : next.contacts()) {
                assertThat(contact.name()).matches("[\\w-]+");
                next.remove(contact.name());
            }
        }
        assertThat(data.resolve("mail").toFile().list()).containsExactly("socket");
        assertThat(UNCAUGHT).isEmpty();
    }
}
