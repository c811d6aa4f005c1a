package org.mixloom.proxy.internal.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/** The first bytes of a stream to an exit, which answers with a {@link Status}. */
public sealed interface Request {
    /** The name under which an exit publishes its policy. */
    String EXIT_SERVICE = "exit";

    /** The exit's service port, for streams and for datagrams. */
    int EXIT_PORT = 1;

    /** After the status, the stream is joined to a TCP connection. */
    record Connect(Target target) implements Request {
        @Override
        public byte[] encode() {
            return ByteBufUtil.getBytes(target.write(Unpooled.buffer(32).writeByte(1)));
        }
    }

    /** After the status come the 4 or 16 bytes of an address, and the end. */
    record Resolve(Target target) implements Request {
        @Override
        public byte[] encode() {
            return ByteBufUtil.getBytes(target.write(Unpooled.buffer(32).writeByte(2)));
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
        int command = in.readByte();
        if (command != 1 && command != 2) {
            throw new Refusal(Status.UNKNOWN_COMMAND);
        }
        Target target = Target.read(in);
        return target == null ? null : command == 1 ? new Connect(target) : new Resolve(target);
    }
}
