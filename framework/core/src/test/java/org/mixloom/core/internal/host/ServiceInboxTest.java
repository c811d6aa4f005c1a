package org.mixloom.core.internal.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mixloom.api.User;
import org.mixloom.api.socket.AnonStream;
import org.mixloom.api.socket.ResetCause;
import org.mixloom.api.socket.StreamHandler;
import org.mixloom.core.internal.driver.Counters;

class ServiceInboxTest {
    private static final User ONE_CHANNEL = new User();

    private final List<Runnable> waiting = new ArrayList<>();
    private final ServiceInbox inbox = new ServiceInbox(waiting::add, new Counters());

    @Test
    void tinyPiecesOfOneStreamDoNotKeepOthersFromAServiceThatIsBehind() {
        var dripped = new Received();
        StreamHandler dripping = inbox.accept((stream, user) -> dripped, (AnonStream) null, ONE_CHANNEL);
        byte[] sent = new byte[32 << 10];
        for (int i = 0; i < sent.length; i++) {
            sent[i] = (byte) (i % 251);
            dripping.onData(new byte[] {sent[i]});
        }
        var heard = new Received();
        StreamHandler honest = inbox.accept((stream, user) -> heard, (AnonStream) null, ONE_CHANNEL);
        honest.onData(new byte[] {1});

        assertThat(waiting).hasSizeLessThan(200);
        catchUp();
        honest.onData(new byte[] {2});
        catchUp();
        assertThat(dripped.bytes.toByteArray()).isEqualTo(sent);
        assertThat(heard.bytes.toByteArray()).containsExactly(1, 2);
    }

    private void catchUp() {
        waiting.forEach(Runnable::run);
        waiting.clear();
    }

    private static final class Received implements StreamHandler {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        @Override
        public void onData(byte[] data) {
            bytes.writeBytes(data);
        }

        @Override
        public void onEnd() {}

        @Override
        public void onReset(ResetCause cause) {}
    }
}
