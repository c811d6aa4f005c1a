package org.mixloom.recoding.internal.packet;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import org.mixloom.api.Direction;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Hop;
import org.mixloom.api.Message;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.recoding.Recoder;
import org.mixloom.api.recoding.RecoderContext;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.recoding.internal.crypto.Envelope;
import org.mixloom.recoding.internal.crypto.Kem;
import org.mixloom.recoding.internal.wire.HopHeaders;
import org.mixloom.recoding.internal.wire.Sizes;

/** A packet is an envelope for the first mix, which holds that mix's header and the packet for the second, and so on. */
public record NestedEnvelopes(Envelope envelope, int payloadSize, int hops) implements PacketRecoding<Kem.PrivateKey> {
    @Override
    public int size(Direction direction, int position) {
        return payloadSize + (hops - position) * (envelope.overhead() + HopHeaders.BYTES);
    }

    @Override
    public Keys<Kem.PrivateKey> generateKeys(SecureRandom random) {
        return envelope.kem().generateKeys(random);
    }

    @Override
    public void erase(Kem.PrivateKey privateKey) {
        privateKey.erase();
    }

    @Override
    public void wrap(Message message, SecureRandom random) throws RefusedException {
        List<Hop> route = Sizes.cascade(hops, message.route());
        byte[] packet = Sizes.payload(this, message.payload());
        for (int position = hops - 1; position >= 0; position--) {
            var content = ByteBuffer.allocate(HopHeaders.BYTES + packet.length);
            HopHeaders.write(route.get(position).header(), content).put(packet);
            packet = envelope.seal(route, position, content.array(), random).bytes();
        }
        message.setPayload(packet);
    }

    @Override
    public Recoder recoder(RecoderContext<Kem.PrivateKey> context) {
        return message -> {
            List<GlobalId> cascade = context.cascade();
            int position = context.position();
            byte[] content = envelope.open(cascade, position, context.keys(), message.payload())
                    .bytes();
            message.setHeader(HopHeaders.read(ByteBuffer.wrap(content)));
            message.setNextHop(position + 1 < hops ? cascade.get(position + 1) : null);
            message.setPayload(Arrays.copyOfRange(content, HopHeaders.BYTES, content.length));
            context.forward(message);
        };
    }
}
