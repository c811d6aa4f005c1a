package org.mixloom.recoding.internal.plain;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Bytes;
import org.mixloom.api.Direction;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Hop;
import org.mixloom.api.Message;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.recoding.Recoder;
import org.mixloom.api.recoding.RecoderContext;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.recoding.ReplyCoder;
import org.mixloom.recoding.internal.wire.HopHeaders;
import org.mixloom.recoding.internal.wire.Sizes;

/**
 * Packets in clear: a reply block's identifier, a record for each hop, and the payload. A hop takes the first record
 * and moves the others up, so the length never changes.
 *
 * @param slots the most mixes on a route
 */
public record PlainPackets(int payloadSize, int slots) implements PacketRecoding<Bytes> {
    private static final int RECORD_BYTES = 1 + GlobalId.BYTES + HopHeaders.BYTES;
    private static final byte FORWARD = 1;
    private static final byte FINAL = 2;
    private static final GlobalId NOBODY = new GlobalId(0, 0);

    /** A public key that opens nothing. It is random so that epochs and restarts look as in any other scheme. */
    static Keys<Bytes> token(SecureRandom random) {
        byte[] token = new byte[16];
        random.nextBytes(token);
        return new Keys<>(Bytes.of(token), Bytes.EMPTY);
    }

    @Override
    public int size(Direction direction, int position) {
        return headerSize() + payloadSize;
    }

    @Override
    public Keys<Bytes> generateKeys(SecureRandom random) {
        return token(random);
    }

    @Override
    public void erase(Bytes privateKey) {}

    @Override
    public void wrap(Message message, SecureRandom random) throws RefusedException {
        message.setPayload(packet(header(NOBODY, message.route(), null), message.payload()));
    }

    @Override
    public Recoder recoder(RecoderContext<Bytes> context) {
        return message -> {
            byte[] packet = message.payload();
            var in = ByteBuffer.wrap(packet).position(GlobalId.BYTES);
            byte flag = in.get();
            GlobalId next = GlobalId.read(in);
            message.setHeader(HopHeaders.read(in));
            if (flag == FORWARD) {
                System.arraycopy(packet, in.position(), packet, GlobalId.BYTES, headerSize() - in.position());
                Arrays.fill(packet, headerSize() - RECORD_BYTES, headerSize(), (byte) 0);
                message.setNextHop(next);
            } else if (flag == FINAL) {
                message.setPayload(payload(packet));
                message.setNextHop(null);
            } else {
                throw new RefusedException("bad-flag");
            }
            context.forward(message);
        };
    }

    @Override
    public Optional<ReplyCoder> replyCoder(SecureRandom random) {
        return Optional.of(new Replies(random));
    }

    private byte[] header(GlobalId id, List<Hop> route, @Nullable GlobalId client) throws RefusedException {
        if (route.isEmpty() || route.size() > slots) {
            throw new RefusedException("bad-route");
        }
        var out = ByteBuffer.allocate(headerSize());
        id.write(out);
        for (int i = 0; i < route.size(); i++) {
            GlobalId next = i + 1 < route.size() ? route.get(i + 1).mix() : client;
            out.put(next == null ? FINAL : FORWARD);
            Objects.requireNonNullElse(next, NOBODY).write(out);
            HopHeaders.write(route.get(i).header(), out);
        }
        return out.array();
    }

    private byte[] packet(byte[] header, byte[] payload) {
        return ByteBuffer.allocate(headerSize() + payloadSize)
                .put(header)
                .put(Sizes.payload(this, payload))
                .array();
    }

    private byte[] payload(byte[] packet) {
        return Arrays.copyOfRange(packet, headerSize(), packet.length);
    }

    private int headerSize() {
        return GlobalId.BYTES + slots * RECORD_BYTES;
    }

    /** A block is its first hop's identifier and a header. */
    private final class Replies implements ReplyCoder {
        private final SecureRandom random;

        Replies(SecureRandom random) {
            this.random = random;
        }

        @Override
        public int blockSize() {
            return GlobalId.BYTES + headerSize();
        }

        @Override
        public Created create(List<Hop> route, GlobalId address) throws RefusedException {
            GlobalId id = GlobalId.random(random);
            byte[] header = header(id, route, address);
            var block = ByteBuffer.allocate(blockSize());
            route.get(0).mix().write(block);
            return new Created(id, Bytes.of(block.put(header).array()), Bytes.EMPTY);
        }

        @Override
        public Message reply(Bytes block, byte[] payload) throws RefusedException {
            if (block.length() != blockSize()) {
                throw new RefusedException("bad-reply-block");
            }
            byte[] bytes = block.toArray();
            Message message = Message.packet(packet(Arrays.copyOfRange(bytes, GlobalId.BYTES, bytes.length), payload));
            message.setNextHop(GlobalId.read(ByteBuffer.wrap(bytes)));
            return message;
        }

        @Override
        public Opened open(byte[] packet, Function<GlobalId, Optional<Bytes>> secrets) throws RefusedException {
            GlobalId id = GlobalId.read(ByteBuffer.wrap(Sizes.reply(PlainPackets.this, packet)));
            if (secrets.apply(id).isEmpty()) {
                throw new RefusedException("unknown-reply-block");
            }
            return new Opened(id, payload(packet));
        }
    }
}
