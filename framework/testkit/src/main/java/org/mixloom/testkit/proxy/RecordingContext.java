package org.mixloom.testkit.proxy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.mixloom.api.HostPort;
import org.mixloom.api.proxy.ProxyContext;

/** A proxy's context that remembers its counters. */
public final class RecordingContext implements ProxyContext {
    private final Map<String, Long> counters = new ConcurrentHashMap<>();
    private final List<HostPort> ownAddresses;

    /** A node that listens on these addresses, in a network without delay. */
    public RecordingContext(HostPort... ownAddresses) {
        this.ownAddresses = List.of(ownAddresses);
    }

    /** The sum of what was counted under the name. */
    public long counted(String name) {
        return counters.getOrDefault(name, 0L);
    }

    @Override
    public boolean unsafeLogging() {
        return false;
    }

    @Override
    public List<HostPort> ownAddresses() {
        return ownAddresses;
    }

    @Override
    public Duration roundTripAllowance() {
        return Duration.ZERO;
    }

    @Override
    public void count(String name, long amount) {
        counters.merge(name, amount, Long::sum);
    }
}
