package org.mixloom.cli.internal.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.mixloom.api.socket.DatagramOption.CONNECTION_BASED;
import static org.mixloom.api.socket.DatagramOption.DUPLEX;
import static org.mixloom.api.socket.DatagramOption.RELIABLE;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.mixloom.api.ByteSize;
import org.mixloom.api.Bytes;
import org.mixloom.api.socket.DatagramHandler;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.socket.ResetCause;
import org.mixloom.api.socket.Sockets;
import org.mixloom.api.socket.StreamHandler;
import org.mixloom.core.internal.host.Storage;
import org.mixloom.service.internal.mailbox.Box;
import org.mixloom.service.internal.mailbox.BoxMessage;
import org.mixloom.service.internal.mailbox.MailboxPlugin;
import org.mixloom.testkit.proxy.MemoryMix;
import org.mixloom.testkit.strategy.VirtualContext;

class ServiceHostTest {
    private static final Destination PORT = Destination.anyMix(7);

    private final SimulatedMix mix = new SimulatedMix();

    private static final class Heard implements DatagramHandler, StreamHandler {
        final List<Object> events = new ArrayList<>();

        @Override
        public void onDatagram(byte[] datagram) {
            events.add(datagram.length);
        }

        @Override
        public void onClosed(ResetCause cause) {
            events.add(cause);
        }

        @Override
        public void onData(byte[] data) {
            events.add(data.length);
        }

        @Override
        public void onEnd() {}

        @Override
        public void onReset(ResetCause cause) {
            events.add(cause);
        }

        @Override
        public void onWritable() {}
    }

    @Test
    void aServiceKeepsVirtualTimeAndAFaultCostsOnlyItsSocket() throws IOException {
        var service = new Scripted(
                0,
                context -> context.listenDatagrams(7, (socket, user) -> datagram -> {
                    long minutes = datagram[0];
                    context.schedule(Duration.ofMinutes(minutes).toNanos(), () -> socket.send(datagram));
                }));
        try (var host = mix.start(service, Storage.inMemory())) {
            Sockets client = mix.client();
            var patient = new Heard();
            var faulty = new Heard();
            client.openDatagrams(PORT, Set.of(DUPLEX, CONNECTION_BASED), patient)
                    .send(new byte[] {2});
            client.openDatagrams(PORT, Set.of(DUPLEX, CONNECTION_BASED), faulty).send(new byte[0]);
            mix.runFor(Duration.ofSeconds(119));
            assertThat(patient.events).isEmpty();
            mix.runFor(Duration.ofSeconds(2));
            assertThat(patient.events).containsExactly(1);
            assertThat(faulty.events).containsExactly(ResetCause.BY_PEER);
        }
        assertThat(mix.mix.counters().counts()).containsEntry("faults.scripted", 1L);
    }

    @Test
    void aServiceThatIsBehindLosesDatagramsAndAReliableSocketHearsOfIt() throws IOException {
        // The clients' time passes while the service's stands still.
        var clients = new VirtualContext(1);
        var atService = new Heard();
        var atClient = new Heard();
        var service = new Scripted(0, context -> context.listenDatagrams(7, (socket, user) -> atService));
        try (var ports = new MemoryMix(512, clients);
                var host = mix.start(service, Storage.inMemory(), ports)) {
            var socket = ports.openDatagrams(PORT, Set.of(RELIABLE, CONNECTION_BASED), atClient);
            for (int i = 0; i < 6; i++) {
                socket.send(new byte[1 << 20]);
            }
            clients.advance(Duration.ZERO);
            mix.runFor(Duration.ofSeconds(1));
        }
        assertThat(atService.events).containsExactly(1 << 20, 1 << 20, 1 << 20, 1 << 20, ResetCause.PATH_BROKEN);
        assertThat(atClient.events).containsExactly(ResetCause.BY_PEER);
        assertThat(mix.mix.counters().drops()).containsKey("service-busy");
    }

    @Test
    void aServiceThatIsBehindKeepsItsOpenStreamsAndTakesNewOnesOnceItHasCaughtUp() throws IOException {
        var clients = new VirtualContext(1);
        var atService = new Heard();
        var service = new Scripted(0, context -> {
            context.listenDatagrams(7, (socket, user) -> datagram -> {});
            context.listen(7, (stream, user) -> atService);
        });
        try (var ports = new MemoryMix(512, clients);
                var host = mix.start(service, Storage.inMemory(), ports)) {
            var open = ports.openStream(PORT, new Heard());
            var flood = ports.openDatagrams(PORT, Set.of(CONNECTION_BASED), new Heard());
            for (int i = 0; i < 6; i++) {
                flood.send(new byte[1 << 20]);
            }
            open.write(new byte[1]);
            var refused = new Heard();
            ports.openStream(PORT, refused);
            clients.advance(Duration.ZERO);
            mix.runFor(Duration.ofSeconds(1));
            assertThat(atService.events).containsExactly(1);
            assertThat(refused.events).containsExactly(ResetCause.BY_PEER);

            ports.openStream(PORT, new Heard()).write(new byte[2]);
            clients.advance(Duration.ZERO);
            mix.runFor(Duration.ofSeconds(1));
            assertThat(atService.events).containsExactly(1, 2);
        }
    }

    @Test
    void aServiceThatIsBehindKeepsABoundedReserveForOtherChannels() throws IOException {
        var clients = new VirtualContext(1);
        var atService = new Heard();
        var service = new Scripted(0, context -> context.listenDatagrams(7, (socket, user) -> atService));
        try (var ports = new MemoryMix(512, clients);
                var host = mix.start(service, Storage.inMemory(), ports)) {
            var flood = ports.openDatagrams(PORT, Set.of(CONNECTION_BASED), new Heard());
            for (int i = 0; i < 6; i++) {
                flood.send(new byte[1 << 20]);
            }
            clients.advance(Duration.ZERO);
            for (int channel = 0; channel < 50; channel++) {
                ports.openDatagrams(PORT.isolatedBy("user " + channel), Set.of(CONNECTION_BASED), new Heard())
                        .send(new byte[60_000]);
                clients.advance(Duration.ZERO);
            }
            mix.runFor(Duration.ofSeconds(1));
        }
        assertThat(atService.events).filteredOn(event -> event.equals(1 << 20)).hasSize(4);
        assertThat(atService.events).filteredOn(event -> event.equals(60_000)).hasSize(35);
    }

    @Test
    void aFloodOfReadsFromOneChannelLeavesRoomAtAMailboxsStore() throws IOException {
        var clients = new VirtualContext(1);
        var settings = new MailboxPlugin.Settings(true, new ByteSize(1 << 20), 1, 10);
        var service = new Scripted(1 << 20, context -> new MailboxPlugin().start(settings, context));
        byte[] read = new BoxMessage(BoxMessage.Code.READ, Box.blank(Bytes.of(new byte[32]), BoxMessage.bodyBytes(0)))
                .toDatagram();
        var answers = new ArrayList<BoxMessage.Code>();
        try (var ports = new MemoryMix(512, clients);
                var host = mix.start(service, Storage.inMemory(), ports)) {
            var flood = ports.openDatagrams(Destination.anyMix(25), Set.of(CONNECTION_BASED, DUPLEX), answer -> {});
            for (int i = 0; i < 1500; i++) {
                flood.send(read.clone());
                clients.advance(Duration.ZERO);
            }
            ports.openDatagrams(
                            Destination.anyMix(25).isolatedBy("honest"),
                            Set.of(DUPLEX),
                            answer -> answers.add(
                                    BoxMessage.read(answer).orElseThrow().code()))
                    .send(read);
            clients.advance(Duration.ZERO);
            mix.runFor(Duration.ofSeconds(1));
            clients.advance(Duration.ZERO);
        }
        assertThat(mix.mix.counters().counts()).containsKey("scripted.busy");
        assertThat(answers).containsExactly(BoxMessage.Code.EMPTY);
    }

    @Test
    void aServiceThatLacksAClassDoesNotStart() {
        var incomplete = new Scripted(0, context -> {
            throw new NoClassDefFoundError("org/example/Missing");
        });
        assertThatIOException()
                .isThrownBy(() -> mix.start(incomplete, Storage.inMemory()))
                .withMessageContainingAll("scripted", "Missing");
    }

    @Test
    void aStartThatFailsSaysWhyAndFreesItsPortsAndTimers() throws IOException {
        var rang = new ArrayList<Boolean>();
        var greedy = new Scripted(0, context -> {
            context.schedule(1, () -> rang.add(true));
            context.listenDatagrams(7, (socket, user) -> socket::send);
            context.listenDatagrams(7, (socket, user) -> socket::send);
        });
        assertThatIOException()
                .isThrownBy(() -> mix.start(greedy, Storage.inMemory()))
                .withMessageContainingAll("scripted", "7");
        mix.mix.node().ports().listenDatagrams(7, (socket, user) -> socket::send);
        mix.runFor(Duration.ofSeconds(1));
        assertThat(rang).isEmpty();
    }
}
