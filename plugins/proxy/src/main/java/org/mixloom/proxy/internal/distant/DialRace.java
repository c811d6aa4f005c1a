package org.mixloom.proxy.internal.distant;

import io.netty.channel.EventLoop;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.mixloom.proxy.internal.net.Loops;
import org.mixloom.proxy.internal.wire.Refusal;
import org.mixloom.proxy.internal.wire.Status;

/** Connects to the first of a host's addresses that answers, giving each a head start and both families turns (RFC 8305). */
final class DialRace {
    private static final Duration HEAD_START = Duration.ofMillis(250);
    private static final int MAX_OF_A_FAMILY = 4;

    private final EventLoop loop;
    private final Dialer dialer;
    private final Deque<InetSocketAddress> waiting = new ArrayDeque<>();
    private final List<Future<?>> started = new ArrayList<>();
    private final Promise<SocketChannel> winner;
    private int running;
    private Status failure = Status.NETWORK_UNREACHABLE;

    private DialRace(EventLoop loop, Dialer dialer) {
        this.loop = loop;
        this.dialer = dialer;
        this.winner = loop.newPromise();
    }

    /** Call it on the loop, with at least one address. Cancelling the result gives up. */
    static Future<SocketChannel> start(EventLoop loop, Dialer dialer, List<InetAddress> addresses, int port) {
        var race = new DialRace(loop, dialer);
        Class<?> firstFamily = addresses.get(0).getClass();
        var families = addresses.stream().collect(Collectors.partitioningBy(firstFamily::isInstance));
        for (int i = 0; i < MAX_OF_A_FAMILY; i++) {
            for (boolean first : new boolean[] {true, false}) {
                List<InetAddress> family = families.getOrDefault(first, List.of());
                if (i < family.size()) {
                    race.waiting.add(new InetSocketAddress(family.get(i), port));
                }
            }
        }
        race.winner.addListener(done -> race.started.forEach(attempt -> attempt.cancel(false)));
        race.dialNext();
        return race.winner;
    }

    private void dialNext() {
        if (winner.isDone() || waiting.isEmpty()) {
            return;
        }
        running++;
        Future<SocketChannel> attempt = dialer.dial(loop, waiting.remove());
        started.add(attempt);
        if (!waiting.isEmpty()) {
            started.add(Loops.after(HEAD_START, loop, () -> {
                if (!attempt.isDone()) {
                    dialNext();
                }
            }));
        }
        attempt.addListener(done -> ended(attempt));
    }

    private void ended(Future<SocketChannel> attempt) {
        running--;
        if (attempt.isSuccess()) {
            if (!winner.trySuccess(attempt.getNow())) {
                attempt.getNow().close();
            }
            return;
        }
        // A host that refuses says more than a family without a route.
        Status status = Refusal.statusOf(attempt.cause());
        if (failure != Status.REFUSED && status != Status.FAILED) {
            failure = status;
        }
        if (running == 0 && waiting.isEmpty()) {
            winner.tryFailure(new Refusal(failure));
        }
        dialNext();
    }
}
