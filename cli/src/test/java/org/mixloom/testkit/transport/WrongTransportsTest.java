package org.mixloom.testkit.transport;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Closeable;
import java.io.IOException;
import java.security.KeyPair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.mixloom.api.Bytes;
import org.mixloom.api.Capability;
import org.mixloom.api.HostPort;
import org.mixloom.api.Kind;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.transport.Frame;
import org.mixloom.api.transport.Link;
import org.mixloom.api.transport.LinkHandler;
import org.mixloom.api.transport.Transport;
import org.mixloom.api.transport.TransportContext;
import org.mixloom.api.transport.TransportPlugin;
import org.mixloom.core.internal.plugins.Plugins;
import org.mixloom.core.internal.settings.Binder;

/** Each check of the transport contract fails a built-in transport that has been given one fault. */
class WrongTransportsTest {
    private static final Plugins PLUGINS = Plugins.discover(List.of());

    private enum Fault {
        LOSES_THE_CHANNEL(TransportContract::framesOfEveryTypeArriveAsTheyWereSent, "but was: 0L"),
        REORDERS(TransportContract::aBurstArrivesWholeAndEachChannelInOrder, "not sorted"),
        IGNORES_PUSH_BACK(TransportContract::pushBackBoundsMemoryWhileTheOtherDirectionFlows, "under push-back"),
        HIDES_THE_PEERS_KEY(TransportContract::aMixShowsItsKeyAndAClientNone, "Optional"),
        OPENS_FOR_ANOTHER_KEY(TransportContract::aListenerWithAnotherKeyIsRefused, "false"),
        OPENS_FOR_AN_IMPOSTOR(TransportContract::aKeyCountsOnlyWithItsPrivateHalf, "false"),
        OPENS_THOUGH_REFUSED(TransportContract::aRefusedDialerNeverOpens, "false"),
        OPENS_THOUGH_CLOSED(TransportContract::aClosedTransportEndsItsLinksAndDialsNoMore, "false"),
        CLOSES_TWICE(TransportContract::bothEndsHearOfACloseOnceAndOtherLinksGoOn, "closed twice"),
        TAKES_ANY_PORT(TransportContract::aClosedListenerEndsItsLinksAndFreesItsPort, "throwable"),
        QUITS_AT_GARBAGE(TransportContract::garbageCostsOnlyItsOwnConnection, "did not open"),
        COUNTS_NOTHING(TransportContract::anOversizedFrameCostsOnlyItsLinkAndIsCounted, "not to be empty"),
        CLOSES_WHEN_IDLE(TransportContract::aDeadPeerIsNoticedAndAnIdleOneIsNot, "Fail fast"),
        CLAIMS_SECRECY(TransportContract::framesAreHiddenUnlessTheTransportSaysItIsInsecure, "nobody on the path");

        @SuppressWarnings("ImmutableEnumChecker") // A method reference.
        final ThrowingConsumer<TransportContract<?>> check;

        final String complaint;

        Fault(ThrowingConsumer<TransportContract<?>> check, String complaint) {
            this.check = check;
            this.complaint = complaint;
        }
    }

    @TestFactory
    List<DynamicTest> eachFaultIsCaught() {
        return Arrays.stream(Fault.values())
                .map(fault -> DynamicTest.dynamicTest(fault.name(), () -> {
                    boolean udp = fault == Fault.CLAIMS_SECRECY;
                    var contract = contract(
                            (TransportPlugin<?>) PLUGINS.find(Kind.TRANSPORT, udp ? "udp" : "tcp")
                                    .orElseThrow(),
                            fault,
                            udp ? Relay.Wire.UDP : Relay.Wire.TCP);
                    assertThatThrownBy(() -> {
                                try (Closeable after = contract::closeResources) {
                                    fault.check.acceptThrows(contract);
                                }
                            })
                            .hasMessageContaining(fault.complaint);
                }))
                .toList();
    }

    private static <S extends Record> TransportContract<S> contract(
            TransportPlugin<S> sound, Fault fault, Relay.Wire wire) {
        S defaults = new Binder(PLUGINS).bind(sound.info().settings(), "");
        return new TransportContract<>(new Wrong<>(sound, fault), defaults, wire, Duration.ofSeconds(5)) {};
    }

    private record Wrong<S extends Record>(TransportPlugin<S> sound, Fault fault) implements TransportPlugin<S> {
        @Override
        public PluginInfo<S> info() {
            return sound.info();
        }

        @Override
        public Traits traits(S settings) {
            return fault == Fault.CLAIMS_SECRECY ? Traits.of(Capability.DUPLEX) : sound.traits(settings);
        }

        @Override
        public Transport create(S settings, TransportContext context) {
            var quit = new AtomicBoolean();
            return new WrongTransport(fault, quit, sound.create(settings, new TransportContext() {
                @Override
                public int maxFrameBytes() {
                    return context.maxFrameBytes();
                }

                @Override
                public void drop(String reason) {
                    quit.set(fault == Fault.QUITS_AT_GARBAGE);
                    if (fault != Fault.COUNTS_NOTHING) {
                        context.drop(reason);
                    }
                }
            }));
        }
    }

    private record WrongTransport(Fault fault, AtomicBoolean quit, Transport sound) implements Transport {
        @Override
        public Listener listen(HostPort address, KeyPair linkKey, Acceptor acceptor) throws IOException {
            return sound.listen(fault == Fault.TAKES_ANY_PORT ? address.withPort(0) : address, linkKey, key -> {
                LinkHandler handler =
                        quit.get() ? null : acceptor.accept(fault == Fault.HIDES_THE_PEERS_KEY ? null : key);
                return handler == null ? null : new WrongHandler(fault, handler, new AtomicBoolean());
            });
        }

        @Override
        public void dial(HostPort address, Bytes peerKey, KeyPair linkKey, LinkHandler handler) {
            sound.dial(address, peerKey, linkKey, new WrongHandler(fault, handler, new AtomicBoolean()));
        }

        @Override
        public void close() {
            sound.close();
        }
    }

    private record WrongHandler(Fault fault, LinkHandler sound, AtomicBoolean wasOpened) implements LinkHandler, Link {
        @Override
        public void opened(Link link) {
            wasOpened.set(true);
            sound.opened(link);
            if (fault == Fault.CLOSES_WHEN_IDLE) {
                CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS).execute(link::close);
            }
        }

        @Override
        public boolean received(List<Frame> frames) {
            var changed = new ArrayList<>(frames);
            if (fault == Fault.LOSES_THE_CHANNEL) {
                changed.replaceAll(frame -> new Frame(frame.type(), 0, frame.bytes()));
            } else if (fault == Fault.REORDERS) {
                Collections.reverse(changed);
            }
            return sound.received(changed) || fault == Fault.IGNORES_PUSH_BACK;
        }

        @Override
        public List<Frame> poll(int maxBytes) {
            return sound.poll(maxBytes);
        }

        @Override
        public void closed(String cause) {
            if (fault.name().startsWith("OPENS") && !wasOpened.get()) {
                sound.opened(this);
            }
            synchronized (sound) {
                sound.closed(cause);
                if (fault == Fault.CLOSES_TWICE) {
                    sound.closed(cause);
                }
            }
        }

        @Override
        public void wake() {}

        @Override
        public void resumeReading() {}

        @Override
        public void close() {}
    }
}
