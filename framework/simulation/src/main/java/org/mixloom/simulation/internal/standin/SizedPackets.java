package org.mixloom.simulation.internal.standin;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.mixloom.api.Bytes;
import org.mixloom.api.Direction;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Hop;
import org.mixloom.api.HopHeader;
import org.mixloom.api.Message;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.recoding.Recoder;
import org.mixloom.api.recoding.RecoderContext;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.recoding.ReplyCoder;

/**
 * A packet is a random identifier and its payload, and a route: its position, the number of hops left, and a record for
 * each of them. Where packets shrink, the route is at the end, with the first hop's record last, so that only what has
 * been used is lost. Otherwise it is at the start, so that a hop touches little memory beside the array's length.
 */
final class SizedPackets extends Sized implements PacketRecoding<Bytes> {
    private static final int RECORD_BYTES = GlobalId.BYTES + 3 * Long.BYTES;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final GlobalId NOBODY = new GlobalId(0, 0);

    private final boolean headers;
    private final int blockSize;
    private final int routeRoom;
    private final int routeAt;
    private final int idAt;

    SizedPackets(PacketRecoding<?> real, int hops, boolean headers, boolean duplicates) {
        super(real, hops, duplicates);
        this.headers = headers;
        blockSize =
                real.replyCoder(new SecureRandom()).map(ReplyCoder::blockSize).orElse(0);
        int size = size(Direction.REQUEST, 0);
        boolean oneSize = IntStream.range(0, hops)
                .allMatch(at -> size(Direction.REQUEST, at) == size && size(Direction.REPLY, at) == size);
        routeRoom = size - GlobalId.BYTES - payloadSize;
        routeAt = oneSize ? 0 : size - routeRoom;
        idAt = oneSize ? routeRoom : 0;
    }

    boolean fits() {
        return IntStream.range(0, hops)
                        .allMatch(at ->
                                size(Direction.REQUEST, at) >= GlobalId.BYTES + payloadSize + routeBytes(hops - at))
                && (blockSize == 0 || blockSize >= 2 * GlobalId.BYTES + routeBytes(hops));
    }

    @Override
    public void wrap(Message message, SecureRandom random) throws RefusedException {
        byte[] packet = start(GlobalId.random(random), message.payload());
        writeRoute(packet, routeAt, routeRoom, message.route(), NOBODY);
        spares.recycle(message.payload());
        message.setPayload(packet);
    }

    @Override
    public Recoder recoder(RecoderContext<Bytes> context) {
        return message -> {
            byte[] packet = message.payload();
            int position = packet[routeAt]++;
            int left = --packet[routeAt + 1];
            if (left < 0) {
                throw new RefusedException("bad-route");
            }
            if (duplicates) {
                byte[] tag = Arrays.copyOfRange(packet, idAt, idAt + GlobalId.BYTES);
                tag[0] ^= (byte) position;
                context.keys().get(0).replays().admit(tag);
            }
            int record = routeAt + routeBytes(left);
            GlobalId next = readId(packet, record);
            if (headers) {
                message.setHeader(readHeader(packet, record + GlobalId.BYTES));
            }
            if (next.equals(NOBODY)) {
                message.setNextHop(null);
                message.setPayload(payload(packet));
                spares.recycle(packet);
            } else {
                message.setNextHop(next);
                message.setPayload(
                        resized(packet, left == 0 ? size(Direction.REPLY, 0) : size(Direction.REQUEST, position + 1)));
            }
            context.forward(message);
        };
    }

    @Override
    public Optional<ReplyCoder> replyCoder(SecureRandom random) {
        return blockSize == 0 ? Optional.empty() : Optional.of(new Replies(random));
    }

    private static int routeBytes(int records) {
        return 2 + records * RECORD_BYTES;
    }

    private static GlobalId readId(byte[] packet, int at) {
        return new GlobalId((long) LONGS.get(packet, at), (long) LONGS.get(packet, at + Long.BYTES));
    }

    private static void writeId(GlobalId id, byte[] packet, int at) {
        LONGS.set(packet, at, id.high());
        LONGS.set(packet, at + Long.BYTES, id.low());
    }

    private static HopHeader readHeader(byte[] packet, int at) {
        long delay = (long) LONGS.get(packet, at);
        long first = (long) LONGS.get(packet, at + Long.BYTES);
        long second = (long) LONGS.get(packet, at + 2 * Long.BYTES);
        return (delay | first | second) == 0 ? HopHeader.NONE : new HopHeader(delay, first, second);
    }

    private byte[] start(GlobalId id, byte[] payload) {
        byte[] packet = spares.any(size(Direction.REQUEST, 0));
        writeId(id, packet, idAt);
        int payloadAt = idAt + GlobalId.BYTES;
        System.arraycopy(payload, 0, packet, payloadAt, payload.length);
        ArrayStacks.clear(packet, payloadAt + payload.length, payloadSize - payload.length);
        ArrayStacks.clear(packet, routeAt, routeRoom);
        return packet;
    }

    private byte[] payload(byte[] packet) {
        return spares.copyOf(packet, idAt + GlobalId.BYTES, payloadSize);
    }

    private void writeRoute(byte[] out, int start, int room, List<Hop> route, GlobalId end) throws RefusedException {
        if (route.isEmpty() || routeBytes(route.size()) > room) {
            throw new RefusedException("bad-route");
        }
        out[start] = 0;
        out[start + 1] = (byte) route.size();
        GlobalId next = end;
        for (int index = route.size() - 1; index >= 0; index--) {
            Hop hop = route.get(index);
            int at = start + routeBytes(route.size() - 1 - index);
            writeId(next, out, at);
            if (headers) {
                LONGS.set(out, at + GlobalId.BYTES, hop.header().delayNanos());
                LONGS.set(out, at + GlobalId.BYTES + Long.BYTES, hop.header().first());
                LONGS.set(
                        out, at + GlobalId.BYTES + 2 * Long.BYTES, hop.header().second());
            }
            next = hop.mix();
        }
    }

    /** A block is its first hop, its identifier and a route. */
    private final class Replies implements ReplyCoder {
        private final SecureRandom random;

        Replies(SecureRandom random) {
            this.random = random;
        }

        @Override
        public int blockSize() {
            return blockSize;
        }

        @Override
        public Created create(List<Hop> route, GlobalId address) throws RefusedException {
            GlobalId id = GlobalId.random(random);
            var block = ByteBuffer.allocate(blockSize);
            route.get(0).mix().write(block);
            id.write(block);
            writeRoute(block.array(), block.position(), block.remaining(), route, address);
            return new Created(id, Bytes.of(block.array()), Bytes.EMPTY);
        }

        @Override
        public Message reply(Bytes block, byte[] payload) {
            var in = ByteBuffer.wrap(block.toArray());
            GlobalId first = GlobalId.read(in);
            byte[] packet = start(GlobalId.read(in), payload);
            in.get(packet, routeAt, routeBytes(in.get(in.position() + 1)));
            Message message = Message.packet(packet);
            message.setNextHop(first);
            return message;
        }

        @Override
        public Opened open(byte[] packet, Function<GlobalId, Optional<Bytes>> secrets) throws RefusedException {
            GlobalId id = readId(packet, idAt);
            if (secrets.apply(id).isEmpty()) {
                throw new RefusedException("unknown-reply-block");
            }
            return new Opened(id, payload(packet));
        }
    }
}
