package org.mixloom.service.internal.mailbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.mixloom.api.ByteSize;
import org.mixloom.api.Bytes;
import org.mixloom.api.service.Store;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.Destination;
import org.mixloom.service.internal.mailbox.BoxMessage.Code;
import org.mixloom.testkit.service.ServiceContract;
import org.mixloom.testkit.service.ServiceHarness;

class MailboxTest {
    private static final int BODY = BoxMessage.bodyBytes(0);
    private static final MailboxPlugin.Settings SETTINGS = new MailboxPlugin.Settings(true, new ByteSize(4000), 2, 10);

    private ServiceHarness<?> mix = ServiceHarness.start(new MailboxPlugin(), SETTINGS, 1);

    @TestFactory
    List<DynamicTest> keepsTheContractOfServices() {
        return new ServiceContract<>(
                        new MailboxPlugin(),
                        SETTINGS,
                        List.of(Bytes.of(new BoxMessage(Code.WRITE, box(1, 1)).toDatagram())))
                .tests();
    }

    @Test
    void aForgedOrChangedBoxIsRefusedAndTheFirstStays() {
        Box first = box(1, 1);
        assertThat(write(new Box(first.name(), box(2, 1).signature(), first.body())))
                .isEqualTo(Code.FORGED);
        assertThat(mix.stored()).isEmpty();

        assertThat(write(first)).isEqualTo(Code.STORED);
        assertThat(write(new Box(first.name(), first.signature(), box(1, 2).body())))
                .isEqualTo(Code.FORGED);
        assertThat(ask(Code.WRITE, box(1, 2))).isEqualTo(new BoxMessage(Code.FOUND, first));
        assertThat(read(first)).isEqualTo(new BoxMessage(Code.FOUND, first));
    }

    @Test
    void anIdenticalRewriteSucceedsAndChangesNothingNotEvenTheExpiry() {
        write(box(1, 1));
        Map<Bytes, Bytes> before = mix.stored();
        mix = mix.restartAfter(Duration.ofDays(2));

        assertThat(write(box(1, 1))).isEqualTo(Code.STORED);
        assertThat(mix.stored()).isEqualTo(before);
        mix = mix.restartAfter(Duration.ofDays(1));
        assertThat(read(box(1, 1)).code()).isEqualTo(Code.EMPTY);
    }

    @Test
    void aFullBusyOrFailedStoreSaysSoAndConfirmsNothing() {
        assertThat(List.of(write(box(1, 1)), write(box(2, 1)), write(box(3, 1)), write(box(1, 1))))
                .containsExactly(Code.STORED, Code.STORED, Code.FULL, Code.STORED);
        // Half of the burst of ten is kept for other channels.
        assertThat(Stream.generate(() -> write(box(3, 1))).limit(3)).containsExactly(Code.FULL, Code.FULL, Code.BUSY);
        assertThat(read(box(2, 1)).code()).isEqualTo(Code.FOUND);

        mix.advance(Duration.ofSeconds(1));
        mix.storeAnswers(Store.Outcome.FAILED);
        assertThat(write(box(4, 1))).isEqualTo(Code.FAILED);
        assertThat(read(box(2, 1)).code()).isEqualTo(Code.FAILED);
    }

    private Code write(Box box) {
        return ask(Code.WRITE, box).code();
    }

    private BoxMessage read(Box box) {
        return ask(Code.READ, Box.blank(box.name(), BODY));
    }

    /** Every request draws one answer of its own length. */
    private BoxMessage ask(Code code, Box box) {
        byte[] request = new BoxMessage(code, box).toDatagram();
        var answers = new ArrayList<byte[]>();
        int port = mix.client().mixes().get(0).services().get(0).port();
        mix.client()
                .openDatagrams(Destination.anyMix(port), Set.of(DatagramOption.DUPLEX), answers::add)
                .send(request);
        mix.settle();
        assertThat(answers).hasSize(1);
        assertThat(answers.get(0)).hasSameSizeAs(request);
        return BoxMessage.read(answers.get(0)).orElseThrow();
    }

    private static Box box(int key, int content) {
        return Box.signed(
                Bytes.of(Arrays.copyOf(new byte[] {(byte) key}, 32)), Arrays.copyOf(new byte[] {(byte) content}, BODY));
    }
}
