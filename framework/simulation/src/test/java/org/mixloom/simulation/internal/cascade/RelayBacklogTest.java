package org.mixloom.simulation.internal.cascade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mixloom.api.socket.DatagramOption.CONNECTION_BASED;
import static org.mixloom.api.socket.DatagramOption.DUPLEX;
import static org.mixloom.api.socket.DatagramOption.RELIABLE;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.mixloom.api.GlobalId;
import org.mixloom.api.MixInfo;
import org.mixloom.api.socket.DatagramHandler;
import org.mixloom.api.socket.DatagramSocket;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.socket.ServicePorts;
import org.mixloom.core.internal.directory.EntryStore;
import org.mixloom.simulation.internal.Simulation;
import org.mixloom.simulation.internal.rig.DatagramInbox;
import org.mixloom.simulation.internal.rig.Lab;

/** The client's cascade has the mixes 0 to 2, and the service is at mix 5, one short link away. */
class RelayBacklogTest {
    private static final int PORT = 11;
    private static final int COUNT = 30;

    @Test
    void reliableDatagramsThatWaitAtTheRelayArriveBeforeTheirSocketCloses() {
        var lab = new Lab("mixes = 6, hops = 3, recoding.plugin = none, channel-window = 64KiB");
        ServicePorts ports = lab.mixes.get(5).node().ports();
        ports.listenDatagrams(PORT, (socket, user) -> new Source(socket));
        ports.advertise(new MixInfo.Service("source", PORT, List.of()));
        lab.runFor(Duration.ofSeconds(1));
        lab.client.node().close();
        List<GlobalId> mixes = lab.simulation.mixIds();
        lab.client = lab.simulation.startClient(
                lab.options, EntryStore.inMemory(), Optional.of(mixes.get(0)), Simulation.ENTRY_PATIENCE);

        var inbox = new DatagramInbox();
        lab.runUntil(lab.client.node().ready()::isDone);
        lab.sockets()
                .openDatagrams(Destination.of(mixes.get(5), PORT), Set.of(CONNECTION_BASED, RELIABLE, DUPLEX), inbox)
                .send(new byte[1]);
        lab.runUntil(() -> lab.mixes.get(2).node().queuedBytes() > 1 << 20);
        lab.runUntil(() -> inbox.closed != null);

        assertThat(inbox.datagrams)
                .extracting(datagram -> datagram.length - 100_000)
                .isEqualTo(IntStream.range(0, COUNT).boxed().toList());
        assertThat(lab.mixes.get(2).counters().drops()).isEmpty();
    }

    private static final class Source implements DatagramHandler {
        private final DatagramSocket socket;
        private int sent;

        Source(DatagramSocket socket) {
            this.socket = socket;
        }

        @Override
        public void onDatagram(byte[] datagram) {
            onWritable();
        }

        @Override
        public void onWritable() {
            while (sent < COUNT && socket.send(new byte[100_000 + sent])) {
                sent++;
            }
            if (sent == COUNT) {
                socket.close();
            }
        }
    }
}
