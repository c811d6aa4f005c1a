package org.mixloom.service.internal.mailbox;

import java.util.List;
import org.mixloom.api.ByteSize;
import org.mixloom.api.MixInfo;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Setting;
import org.mixloom.api.service.ServiceContext;
import org.mixloom.api.service.ServicePlugin;

/** Keeps boxes for clients that are offline. */
public final class MailboxPlugin implements ServicePlugin<MailboxPlugin.Settings> {
    public static final String NAME = "mailbox";

    /** No store keeps a box for longer, so readers need not look further back. */
    public static final int MOST_DAYS = 30;

    public static final int WRITE_RATE = 1000;

    private static final int PORT = 25;

    /** The keys of the {@code mailbox} block. */
    public record Settings(
            @Setting(
                    value = "false",
                    doc = "Keeps encrypted mail for any client of the network. For mixes that end routes.")
            boolean enabled,

            @Setting(value = "2GiB", min = "16KiB", doc = "What all boxes may take. Allow three times as much disk.")
            ByteSize quota,

            @Setting(
                    value = "" + MOST_DAYS,
                    min = "1",
                    max = "" + MOST_DAYS,
                    doc = "For how many whole days it keeps a box.")
            int days,

            @Setting(
                    value = "" + WRITE_RATE,
                    min = "1",
                    max = "1000000",
                    doc = "The most boxes that it takes in a second, from all clients together.")
            int writeRate) {}

    @Override
    public PluginInfo<Settings> info() {
        return new PluginInfo<>(NAME, "1", "Keeps encrypted mail for clients that are offline.", Settings.class);
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled();
    }

    @Override
    public ByteSize storeSize(Settings settings) {
        return settings.quota();
    }

    @Override
    public void start(Settings settings, ServiceContext context) {
        var mailbox = new Mailbox(settings, context);
        context.listenDatagrams(PORT, (socket, user) -> datagram -> mailbox.serve(datagram, socket, user));
        context.advertise(new MixInfo.Service(NAME, PORT, List.of()));
    }
}
