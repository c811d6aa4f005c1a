package org.mixloom.core.internal.mix.terminal;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Message;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.core.internal.driver.Counters;
import org.mixloom.core.internal.packet.MixSessions;
import org.mixloom.core.internal.packet.PacketPayload;
import org.mixloom.core.internal.packet.ReplySender;

/** Layer 4 at a mix where packets end: sorts them by their purpose. */
public record PacketTerminal(Counters counters, MixLoops loops, ReplySender replies, MixSessions sessions)
        implements TerminalQueue.Terminal {
    @Override
    public void receive(List<Message> batch) {
        for (int index = 0; index < batch.size(); index++) {
            Message packet = batch.get(index);
            try {
                ByteBuffer in = ByteBuffer.wrap(packet.payload());
                switch (PacketPayload.Purpose.read(in)) {
                    case DROP -> counters.count("cover-received", 1);
                    case MIX_LOOP -> loops.returned(GlobalId.read(in));
                    case LOOP -> {
                        Bytes block = Bytes.of(Arrays.copyOfRange(packet.payload(), 1, 1 + replies.blockSize));
                        replies.replyIfRoom(block, new byte[replies.payloadSize]);
                    }
                    case SESSION -> sessions.receive(PacketPayload.Request.read(in, replies.blockSize));
                }
            } catch (RefusedException e) {
                counters.drop(e.reason());
            }
        }
        sessions.finishBatch();
    }

    @Override
    public void close() {
        loops.stop();
        sessions.close();
    }
}
