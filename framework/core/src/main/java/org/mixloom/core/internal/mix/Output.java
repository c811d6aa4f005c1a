package org.mixloom.core.internal.mix;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import org.mixloom.api.Direction;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Message;
import org.mixloom.api.transport.Frame;
import org.mixloom.core.internal.queue.Batcher;

/** Takes what the strategy releases to its next link, or to Layer 4. Used under the monitor of {@link Mixing}. */
final class Output {
    private final MixParts parts;
    private final SecureRandom random;
    private final Links links;
    private final Exit exit;
    private final List<Batcher<?>> touched = new ArrayList<>();

    Output(MixParts parts, SecureRandom random, Links links, Exit exit) {
        this.parts = parts;
        this.random = random;
        this.links = links;
        this.exit = exit;
    }

    /** Whether the way out in this direction takes more. Any thread may ask. */
    boolean hasRoom(Direction direction, Runnable wake) {
        return links.hasRoom(direction, wake) && (direction == Direction.REPLY || exit.hasRoom(wake));
    }

    void send(Message message) {
        Channel channel = Channel.of(message);
        if (channel == null) {
            sendPacket(message);
            return;
        }
        Channel.Leg leg = channel.leg(message.direction());
        if (leg == null) {
            add(exit.inlet(), message);
            return;
        }
        add(
                leg.out(),
                switch (message.type()) {
                    case DATA -> new Frame(Frame.Type.DATA, leg.id(), message.payload());
                    case SET_UP -> new Frame(Frame.Type.SET_UP, leg.id(), message.payload());
                    case CLOSE -> leg.link().filler(Frame.Type.CLOSE, leg.id(), random);
                });
    }

    /** Returns whether a dummy was sent. */
    boolean dummy(Channel channel, Direction direction) {
        Channel.Leg leg = channel.leg(direction);
        // Dummies do not pass the intake, so push-back would not stop them.
        if (leg != null && !leg.link().isCongested()) {
            parts.counters().count("link-dummies-sent", 1);
            add(leg.out(), leg.link().filler(Frame.Type.DUMMY, leg.id(), random));
            return true;
        }
        return false;
    }

    void flush() {
        for (Batcher<?> batcher : touched) {
            batcher.flush();
        }
        touched.clear();
    }

    private void sendPacket(Message packet) {
        GlobalId next = packet.nextHop();
        if (next == null) {
            add(exit.inlet(), packet);
            return;
        }
        Neighbour link = links.towards(next);
        if (link == null) {
            parts.counters().drop("no-next-hop");
        } else {
            add(link.packets(), new Frame(Frame.Type.DATA, 0, packet.payload()));
        }
    }

    private <T> void add(Batcher<T> batcher, T item) {
        if (batcher.add(item) == 1) {
            touched.add(batcher);
        }
    }
}
