package org.mixloom.cli.internal.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.mixloom.core.internal.host.CloseStack;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Binder;
import org.mixloom.core.internal.settings.NodeSettings;
import org.mixloom.loadgen.internal.network.NodeFile;
import org.mixloom.node.internal.mail.LocalMailer;
import org.mixloom.node.internal.mail.MailServer;
import org.mixloom.node.internal.mail.Mailer;
import org.mixloom.node.internal.mail.RemoteMailer;

class MailSocketTest {
    @TempDir
    Path dir;

    @Test
    @Timeout(30)
    void aRequestThatIsTooLongCostsOnlyItsConnection() throws IOException {
        NodeSettings node =
                new Binder(Plugins.discover(List.of())).bind(NodeSettings.class, "data-dir = " + NodeFile.quoted(dir));
        try (var parts = new CloseStack()) {
            parts.add(new MailServer(dir, parts.add(LocalMailer.offline(node))));
            Mailer honest = parts.add(RemoteMailer.connect(dir).orElseThrow());
            var command = parts.add(SocketChannel.open(UnixDomainSocketAddress.of(dir.resolve("mail/socket"))));

            command.write(ByteBuffer.allocate(4).putInt((1 << 20) + 1).flip());

            assertThat(Channels.newInputStream(command).readAllBytes())
                    .as("the greeting alone")
                    .hasSize(1);
            assertThat(honest.contacts()).isEmpty();
        }
    }
}
