package org.mixloom.recoding.internal.plain;

import java.security.SecureRandom;
import java.util.List;
import org.mixloom.api.Bytes;
import org.mixloom.api.Direction;
import org.mixloom.api.Hop;
import org.mixloom.api.Message;
import org.mixloom.api.User;
import org.mixloom.api.recoding.ChannelCoder;
import org.mixloom.api.recoding.ChannelRecoding;
import org.mixloom.api.recoding.Recoder;
import org.mixloom.api.recoding.RecoderContext;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.recoding.internal.wire.Sizes;

/** A channel whose cells pass unchanged, after one set-up cell of zeros. */
public record PlainChannel(int payloadSize) implements ChannelRecoding<Bytes> {
    @Override
    public int size(Direction direction, int position) {
        return payloadSize;
    }

    @Override
    public int setUpCells() {
        return 1;
    }

    @Override
    public Keys<Bytes> generateKeys(SecureRandom random) {
        return PlainPackets.token(random);
    }

    @Override
    public void erase(Bytes privateKey) {}

    @Override
    public Recoder recoder(RecoderContext<Bytes> context) {
        var setUp = new User.Key<Boolean>();
        return message -> {
            User user = message.user();
            if (user == null) {
                throw new RefusedException("no-channel");
            }
            if (message.type() == Message.Type.SET_UP) {
                if (message.direction() == Direction.REPLY || user.get(setUp) != null) {
                    throw new RefusedException("extra-set-up");
                }
                user.put(setUp, true);
            }
            context.forward(message);
        };
    }

    @Override
    public ChannelCoder open(List<Hop> route, SecureRandom random) {
        return new ChannelCoder() {
            @Override
            public List<byte[]> setUp() {
                return List.of(new byte[payloadSize]);
            }

            @Override
            public byte[] wrap(byte[] payload) {
                return Sizes.payload(PlainChannel.this, payload);
            }

            @Override
            public byte[] unwrap(byte[] cell) throws RefusedException {
                return Sizes.reply(PlainChannel.this, cell);
            }
        };
    }
}
