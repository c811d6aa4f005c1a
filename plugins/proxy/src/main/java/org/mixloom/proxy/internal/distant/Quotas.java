package org.mixloom.proxy.internal.distant;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.mixloom.api.User;
import org.mixloom.api.proxy.ProxyContext;
import org.mixloom.api.socket.ResetCause;
import org.mixloom.api.socket.ServicePorts;
import org.mixloom.api.socket.StreamHandler;
import org.mixloom.proxy.internal.net.LoopStream;
import org.mixloom.proxy.internal.net.Loops;

/** Holds each channel to its {@link Limits}. Any thread may use it. */
final class Quotas {
    private static final StreamHandler DEAF = new StreamHandler() {
        @Override
        public void onData(byte[] data) {}

        @Override
        public void onEnd() {}

        @Override
        public void onReset(ResetCause cause) {}
    };

    private static final class Quota {
        int open;
        double tokens;
        long refilled;
    }

    private final User.Key<Quota> key = new User.Key<>();
    private final Set<LoopStream> streams = ConcurrentHashMap.newKeySet();
    private final String service;
    private final Limits limits;
    private final ProxyContext context;

    Quotas(String service, Limits limits, ProxyContext context) {
        this.service = service;
        this.limits = limits;
        this.context = context;
    }

    /** Resets streams beyond the limits, and hands the others to the server on one of the loops. */
    ServicePorts.StreamAcceptor guard(Loops loops, Consumer<LoopStream> server) {
        return (stream, user) -> {
            if (!acquire(user)) {
                stream.reset();
                return DEAF;
            }
            var link = LoopStream.accepted(loops.next(), stream);
            streams.add(link);
            Loops.run(link.loop(), () -> {
                link.whenFinished(() -> {
                    streams.remove(link);
                    release(user);
                });
                server.accept(link);
            });
            return link;
        };
    }

    /** Resets the streams that are still open, when the service stops. */
    void resetAll() {
        streams.forEach(link -> Loops.run(link.loop(), link::reset));
    }

    synchronized boolean acquire(User user) {
        long now = System.nanoTime();
        Quota quota = user.get(key);
        if (quota == null) {
            quota = new Quota();
            quota.tokens = limits.rate();
            quota.refilled = now;
            user.put(key, quota);
        }
        quota.tokens = Math.min(limits.rate(), quota.tokens + (now - quota.refilled) / 1e9 * limits.rate());
        quota.refilled = now;
        if (quota.open >= limits.streams() || quota.tokens < 1) {
            context.count(service + (quota.tokens < 1 ? ".over-rate-limit" : ".over-stream-limit"), 1);
            return false;
        }
        quota.open++;
        quota.tokens--;
        return true;
    }

    synchronized void release(User user) {
        Objects.requireNonNull(user.get(key)).open--;
    }
}
