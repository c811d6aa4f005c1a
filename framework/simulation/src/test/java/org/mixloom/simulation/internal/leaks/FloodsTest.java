package org.mixloom.simulation.internal.leaks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mixloom.api.Bytes;
import org.mixloom.api.Hop;
import org.mixloom.api.HopHeader;
import org.mixloom.api.Message;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.socket.DatagramSocket;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.Source;
import org.mixloom.simulation.internal.rig.Addresses;
import org.mixloom.simulation.internal.rig.DatagramInbox;
import org.mixloom.simulation.internal.rig.Lab;
import org.mixloom.simulation.internal.rig.Tap;

/** One client floods a packet network. Each defence has a case without it, in which the flood wins. */
class FloodsTest {
    private static final String ONE_MIX =
            "sockets = one-way-datagrams, mixes = 1, recoding { plugin = none, channels = false }, ";
    private static final String POOL =
            ONE_MIX + "strategy { plugin = timed-batch, interval = 10s }, strategy-memory = ";
    private static final int HONEST = 100;

    private final Tap flooder = new Tap();
    private final DatagramInbox delivered = new DatagramInbox();

    @ParameterizedTest
    @CsvSource({"'', 64, 110", "packet-rate = 1e9, 1990, 2030"})
    void aLinkIsHeldToTheRateOfThePublishedSender(String node, long least, long most) {
        var lab = new Lab(ONE_MIX + "sender { plugin = constant-rate, interval = 2s }", node, 1);
        flood(lab, startFlooder(lab, flooder), 20, 100);

        assertThat(lab.last().counters().counts().get("cover-received")).isBetween(least, most);
        assertThat(delivered.datagrams.size()).isGreaterThanOrEqualTo(9);
    }

    @Test
    void linksFromOneAddressShareAnAllowance() throws IOException {
        var lab = new Lab(ONE_MIX, "packet-rate = 10", 1);
        var addresses = new Addresses();
        lab.last().kill();
        lab.mixes.set(0, lab.simulation.startMix(0, lab.options.wiredBy(addresses::wrap)));
        lab.runFor(Duration.ofSeconds(5));
        addresses.source = Optional.of(Source.of(InetAddress.getByName("192.0.2.1")));
        List<Tap> flooders = Stream.generate(Tap::new).limit(12).toList();
        for (Tap tap : flooders) {
            startFlooder(lab, tap).inject(packets(lab, 100));
        }
        lab.runFor(Duration.ofMillis(10));

        assertThat(lab.drops().get(0)).containsOnlyKeys("packet-rate-of-address");
        assertThat(lab.last().counters().counts().get("cover-received")).isBetween(800L, 900L);

        addresses.source = Optional.of(Source.of(InetAddress.getByName("192.0.2.2")));
        lab.client = lab.simulation.startClient(lab.options);
        lab.runUntil(lab.client.node().ready()::isDone);
        long dropped = lab.drops().get(0).get("packet-rate-of-address");
        honest(lab).send(new byte[1]);
        for (int round = 0; round < 10; round++) {
            flooders.forEach(tap -> tap.inject(packets(lab, 2)));
            lab.runFor(Duration.ofMillis(10));
        }
        assertThat(delivered.datagrams).hasSize(1);
        assertThat(lab.drops().get(0).get("packet-rate-of-address")).isGreaterThan(dropped);
    }

    @ParameterizedTest
    @CsvSource({"128KiB, true, 10, 10", "128KiB, false, 0, 3", "1MiB, true, 10, 10", "1MiB, false, 0, 7"})
    void aFullPoolRefusesTheLinkThatHoldsMost(String memory, boolean ownLink, int least, int most) {
        var lab = new Lab(POOL + memory);
        // On the honest client's own link, the mix cannot tell the flood from the rest.
        flood(lab, ownLink ? startFlooder(lab, flooder) : lab.clientTap, 20, 200);
        lab.runFor(Duration.ofSeconds(10));

        assertThat(delivered.datagrams.size()).isBetween(least, most);
    }

    @Test
    void aFullReplayTableBringsNewKeysButOnlySoMany() {
        var lab = new Lab("sockets = one-way-datagrams, mixes = 1, recoding.plugin = sphinx", "replay-capacity = 8", 1);
        lab.runFor(Duration.ofSeconds(6));
        DatagramSocket socket = honest(lab);
        for (int sent = 1; sent <= 70; sent++) {
            socket.send(new byte[1]);
            lab.runFor(Duration.ofMillis(100));
        }
        assertThat(lab.last().counters().counts()).containsEntry("keys-replaced", 8L);
        assertThat(delivered.datagrams).hasSize(8 * 6 + 8);
        assertThat(lab.drops().get(0)).containsOnlyKeys("replay-table-full");

        lab.runFor(Duration.ofMinutes(1));
        socket.send(new byte[1]);
        lab.runFor(Duration.ofSeconds(1));
        assertThat(delivered.datagrams).hasSize(8 * 7 + 1);
    }

    private DatagramSocket honest(Lab lab) {
        lab.last().node().ports().listenDatagrams(HONEST, (socket, user) -> delivered);
        return lab.sockets().openDatagrams(Destination.anyMix(HONEST), Set.of(), new DatagramInbox());
    }

    private static Tap startFlooder(Lab lab, Tap tap) {
        lab.runUntil(lab.simulation
                .startClient(lab.options.wiredBy(tap::wrap))
                .node()
                .ready()::isDone);
        return tap;
    }

    private void flood(Lab lab, Tap tap, int seconds, int rate) {
        DatagramSocket socket = honest(lab);
        for (int second = 0; second < seconds; second++) {
            tap.inject(packets(lab, rate));
            lab.runFor(Duration.ofMillis(500));
            if (second % 2 == 0) {
                socket.send(new byte[1]);
            }
            lab.runFor(Duration.ofMillis(500));
        }
    }

    private static List<Frame> packets(Lab lab, int count) {
        var scheme = (PacketRecoding<?>) lab.settings.scheme();
        Message packet = Message.packet(new byte[scheme.payloadSize()]);
        packet.setRoute(List.of(new Hop(lab.simulation.mixIds().get(0), Bytes.EMPTY, HopHeader.NONE)));
        assertThatCode(() -> scheme.wrap(packet, lab.client.env().driver().newRandom()))
                .doesNotThrowAnyException();
        return Stream.generate(
                        () -> new Frame(Frame.Type.DATA, 0, packet.payload().clone()))
                .limit(count)
                .toList();
    }
}
