package org.mixloom.proxy.internal.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The first bytes of a stream to an exit, which answers with a {@link Status}. */
public sealed interface Request {
    /** The name under which an exit publishes its policy. */
    String EXIT_SERVICE = "exit";

    /** The exit's service port, for streams and for datagrams. */
    int EXIT_PORT = 1;

    /** After the status, the stream is joined to a TCP connection. */
    record Connect(Target target) implements Request {
        private static final int COMMAND = 1;

        @Override
        public byte[] encode() {
            return ByteBufUtil.getBytes(target.write(Unpooled.buffer(32).writeByte(COMMAND)));
        }
    }

    /** After the status come the 4 or 16 bytes of an address, and the end. */
    record Resolve(Target target) implements Request {
        private static final int COMMAND = 2;

        @Override
        public byte[] encode() {
            return ByteBufUtil.getBytes(target.write(Unpooled.buffer(32).writeByte(COMMAND)));
        }
    }

    /** After the status come a DNS response, and the end. */
    record Dns(DnsLookup lookup) implements Request {
        private static final int COMMAND = 3;
        private static final int MAX_BYTES = 512;

        @Override
        public byte[] encode() {
            byte[] query = lookup.encode(0);
            return ByteBufUtil.getBytes(Unpooled.buffer()
                    .writeByte(COMMAND)
                    .writeShort(query.length)
                    .writeBytes(query));
        }

        private static @Nullable Dns read(ByteBuf in) {
            if (!in.isReadable(2)) {
                return null;
            }
            int length = in.readUnsignedShort();
            if (length > MAX_BYTES) {
                throw new Refusal(Status.FAILED);
            }
            if (in.readableBytes() < length) {
                return null;
            }
            DnsLookup lookup = DnsLookup.read(ByteBufUtil.getBytes(in.readSlice(length)));
            if (lookup == null) {
                throw new Refusal(Status.FAILED);
            }
            return new Dns(lookup);
        }
    }

    /** Its bytes on the wire. */
    byte[] encode();

    /**
     * Reads one, or returns null if it is cut short.
     *
     * @throws Refusal if it is malformed
     */
    static @Nullable Request read(ByteBuf in) {
        if (!in.isReadable()) {
            return null;
        }
        return switch (in.readByte()) {
            case Connect.COMMAND ->
                Optional.ofNullable(Target.read(in)).map(Connect::new).orElse(null);
            case Resolve.COMMAND ->
                Optional.ofNullable(Target.read(in)).map(Resolve::new).orElse(null);
            case Dns.COMMAND -> Dns.read(in);
            default -> throw new Refusal(Status.UNKNOWN_COMMAND);
        };
    }
}
