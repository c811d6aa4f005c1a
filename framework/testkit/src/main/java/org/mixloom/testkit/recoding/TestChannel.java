package org.mixloom.testkit.recoding;

import java.util.ArrayList;
import java.util.List;
import org.mixloom.api.Direction;
import org.mixloom.api.Message;
import org.mixloom.api.User;
import org.mixloom.api.recoding.ChannelCoder;
import org.mixloom.api.recoding.ChannelRecoding;
import org.mixloom.api.recoding.RefusedException;

/** One channel along a {@link TestRoute}. A test may pass cells from end to end, or hop by hop to interfere. */
public final class TestChannel {
    private final TestRoute<?> route;
    private final ChannelCoder coder;
    private final List<User> users;

    /** Opens the client's end. The mixes know nothing of it until they get its set-up. */
    public TestChannel(TestRoute<?> route) throws RefusedException {
        this.route = route;
        this.coder = ((ChannelRecoding<?>) route.scheme()).open(route.hops(), route.random());
        this.users = route.hops().stream().map(hop -> new User()).toList();
    }

    /** A channel whose set-up has passed all mixes. */
    public static TestChannel established(TestRoute<?> route) throws RefusedException {
        var channel = new TestChannel(route);
        List<byte[]> cells = channel.coder.setUp();
        for (int position = 0; position < route.length(); position++) {
            cells = channel.setUp(position, cells);
        }
        return channel;
    }

    /** The client's end. */
    public ChannelCoder coder() {
        return coder;
    }

    /** Gives set-up cells to one mix, and returns those that it forwards. */
    public List<byte[]> setUp(int position, List<byte[]> cells) throws RefusedException {
        var out = new ArrayList<byte[]>();
        for (byte[] cell : cells) {
            var message = new Message(Message.Type.SET_UP, Direction.REQUEST, users.get(position), cell.clone());
            route.mix(position).recode(message).forEach(forwarded -> out.add(forwarded.payload()));
        }
        return out;
    }

    /** Gives a copy of a data cell to one mix, and returns the cell that it forwards. */
    public byte[] pass(int position, Direction direction, byte[] cell) throws RefusedException {
        var message = new Message(Message.Type.DATA, direction, users.get(position), cell.clone());
        List<Message> out = route.mix(position).recode(message);
        if (out.size() != 1) {
            throw new AssertionError("mix " + position + " forwarded " + out.size() + " cells for one");
        }
        return out.get(0).payload();
    }

    /** Sends a payload from the client, and returns what the last mix hands to Layer 4. */
    public byte[] request(byte[] payload) throws RefusedException {
        byte[] cell = coder.wrap(payload.clone());
        for (int position = 0; position < route.length(); position++) {
            cell = pass(position, Direction.REQUEST, cell);
        }
        return cell;
    }

    /** Sends a payload from the last mix, and returns what the client reads. */
    public byte[] reply(byte[] payload) throws RefusedException {
        byte[] cell = payload;
        for (int position = route.length() - 1; position >= 0; position--) {
            cell = pass(position, Direction.REPLY, cell);
        }
        return coder.unwrap(cell);
    }
}
