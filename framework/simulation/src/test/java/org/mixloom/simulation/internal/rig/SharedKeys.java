package org.mixloom.simulation.internal.rig;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.recoding.ChannelRecoding;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.recoding.Recoding;
import org.mixloom.api.recoding.RecodingPlugin;
import org.mixloom.core.internal.settings.Chosen;
import org.mixloom.core.internal.settings.Key;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.recoding.internal.crypto.Kem;
import org.mixloom.testkit.recoding.TestRoute;

/**
 * A real scheme whose n-th key is the same in every simulation, since an RSA key costs more than most tests do.
 * Within one simulation all keys differ, and erasing one ends its use there.
 */
final class SharedKeys<S extends Record> implements RecodingPlugin<S> {
    private static final Map<List<Object>, Recoding.Keys<?>> KEYS = new ConcurrentHashMap<>();

    private final RecodingPlugin<S> real;
    private final AtomicInteger made = new AtomicInteger();

    private SharedKeys(RecodingPlugin<S> real) {
        this.real = real;
    }

    /** The settings for one simulation. Those of a scheme without RSA stay as they are. */
    static NetworkSettings in(NetworkSettings network) {
        Chosen<RecodingPlugin<?>> chosen = network.recoding();
        return chosen.name().startsWith("rsa-")
                ? Key.with(network, "recoding", new Chosen<>(new SharedKeys<>(chosen.plugin()), chosen.settings()))
                : network;
    }

    @Override
    public PluginInfo<S> info() {
        return real.info();
    }

    @Override
    public Traits traits(S settings) {
        return real.traits(settings);
    }

    @Override
    public Recoding<?> create(S settings, int hops) {
        Recoding<?> scheme = real.create(settings, hops);
        InvocationHandler handler = (proxy, method, arguments) -> {
            try {
                return method.getName().equals("generateKeys")
                        ? next(scheme, settings)
                        : method.invoke(scheme, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        Class<?> kind = scheme instanceof ChannelRecoding ? ChannelRecoding.class : PacketRecoding.class;
        return (Recoding<?>) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {kind}, handler);
    }

    private Recoding.Keys<?> next(Recoding<?> scheme, S settings) {
        int number = made.getAndIncrement();
        var keys = KEYS.computeIfAbsent(
                List.of(settings, number), unused -> scheme.generateKeys(TestRoute.seeded(number)));
        return new Recoding.Keys<>(keys.publicKey(), new Borrowed((Kem.PrivateKey) keys.privateKey()));
    }

    private static final class Borrowed implements Kem.PrivateKey {
        private final Kem.PrivateKey shared;
        private boolean erased;

        Borrowed(Kem.PrivateKey shared) {
            this.shared = shared;
        }

        @Override
        public Optional<byte[]> decapsulate(byte[] ciphertext) {
            return erased ? Optional.empty() : shared.decapsulate(ciphertext);
        }

        @Override
        public void erase() {
            erased = true;
        }
    }
}
