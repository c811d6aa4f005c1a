package org.mixloom.recoding.internal.sphinx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Hop;
import org.mixloom.api.HopHeader;
import org.mixloom.api.Message;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.recoding.ReplyCoder;
import org.mixloom.testkit.recoding.TestRoute;

class SphinxSchemeTest {
    private static final long HOUR = Duration.ofHours(1).toNanos();

    private final SphinxScheme scheme = new SphinxScheme(128, Duration.ofHours(1));
    private final TestRoute<?> route = TestRoute.of(scheme, 6, 1);

    private byte[] wrap(List<Hop> hops, byte[] payload) throws RefusedException {
        Message message = Message.packet(payload);
        message.setRoute(hops);
        scheme.wrap(message, route.random());
        return message.payload();
    }

    private byte[] delayed(long delay, int hops) throws RefusedException {
        var all = new ArrayList<>(route.hops().subList(0, hops));
        all.set(0, route.mix(0).hop(new HopHeader(delay, 0, 0)));
        return wrap(all, route.payload());
    }

    private Message recode(int position, byte[] packet) throws RefusedException {
        return route.mix(position).recode(Message.packet(packet)).get(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void hugeDelaysAndAZeroGroupElementAreRefusedAndAGoodPacketPasses(int hops) throws RefusedException {
        for (long delay : new long[] {-1, Long.MIN_VALUE, Long.MAX_VALUE, HOUR + 1}) {
            assertThatThrownBy(() -> recode(0, delayed(delay, hops))).hasMessage("bad-delay");
        }
        byte[] zero = delayed(0, hops);
        Arrays.fill(zero, 0, 32, (byte) 0);
        assertThatThrownBy(() -> recode(0, zero)).hasMessage("bad-group-element");
        assertThat(recode(0, delayed(HOUR, hops)).header().delayNanos()).isEqualTo(HOUR);
    }

    @Test
    void aForgedHeaderDoesNotUseUpTheTag() throws RefusedException {
        byte[] packet = delayed(0, 2);
        byte[] forged = packet.clone();
        forged[100] ^= 1;
        assertThatThrownBy(() -> recode(0, forged)).hasMessage("bad-mac");
        assertThat(recode(0, packet).nextHop()).isEqualTo(route.hops().get(1).mix());
    }

    @Test
    void routesHaveOneToFiveHops() throws RefusedException {
        for (int hops = 1; hops <= 5; hops++) {
            byte[] payload = route.payload();
            byte[] packet = wrap(route.hops().subList(0, hops), payload);
            for (int position = 0; position < hops; position++) {
                packet = recode(position, packet).payload();
            }
            assertThat(packet).isEqualTo(payload);
        }
        assertThatThrownBy(() -> wrap(List.of(), route.payload())).hasMessage("bad-route");
        assertThatThrownBy(() -> wrap(route.hops(), route.payload())).hasMessage("bad-route");
    }

    @Test
    void aReplyBlockHasFourMixesAtMostAndShowsNoneOfTheirHeaders() throws RefusedException {
        ReplyCoder coder = scheme.replyCoder(route.random()).orElseThrow();
        GlobalId address = GlobalId.random(route.random());
        List<Hop> hops = IntStream.range(0, 4)
                .mapToObj(at -> route.mix(at).hop(new HopHeader(at + 1, at + 2, at + 3)))
                .toList();
        ReplyCoder.Created created = coder.create(hops, address);
        assertThat(Arrays.copyOfRange(created.block().toArray(), 364, 380)).containsOnly(0);

        byte[] payload = route.payload();
        Message message = coder.reply(created.block(), payload);
        for (int position = 0; position < 4; position++) {
            message = recode(position, message.payload());
            assertThat(message.header()).isEqualTo(hops.get(position).header());
        }
        assertThat(message.nextHop()).isEqualTo(address);
        assertThat(coder.open(message.payload(), id -> Optional.of(created.secret()))
                        .payload())
                .isEqualTo(payload);
        assertThatThrownBy(() -> coder.create(route.hops().subList(0, 5), address))
                .hasMessage("bad-route");
    }

    @Test
    void aShortMessageInAFullPayloadDoesNotReachLayer4() throws RefusedException {
        SphinxRoute direct = Addresses.route(route.hops().subList(0, 1), GlobalId.random(route.random()));
        byte[] packet = new SphinxSender().packet(direct, new byte[5], 128 + Payloads.OVERHEAD, route.random());
        assertThatThrownBy(() -> recode(0, packet)).hasMessage("bad-payload");
    }

    @Test
    void aLowOrderPublicKeyIsRefusedWhenBuilding() {
        var weak = new Hop(route.hops().get(0).mix(), Bytes.of(new byte[32]), HopHeader.NONE);
        assertThatThrownBy(() -> wrap(List.of(weak), route.payload())).hasMessage("bad-group-element");
    }
}
