package org.mixloom.api;

import java.util.Locale;
import org.mixloom.api.congestion.CongestionPlugin;
import org.mixloom.api.congestion.RecoveryPlugin;
import org.mixloom.api.load.LoadPlugin;
import org.mixloom.api.proxy.ProxyPlugin;
import org.mixloom.api.recoding.RecodingPlugin;
import org.mixloom.api.strategy.RoutingPlugin;
import org.mixloom.api.strategy.SenderPlugin;
import org.mixloom.api.strategy.StrategyPlugin;
import org.mixloom.api.transport.TransportPlugin;

/** The kinds of plug-in, each with its layer and the interface that its factories implement. */
public enum Kind {
    TRANSPORT(1, TransportPlugin.class),
    RECODING(2, RecodingPlugin.class),
    STRATEGY(3, StrategyPlugin.class),
    SENDER(3, SenderPlugin.class),
    ROUTING(3, RoutingPlugin.class),
    CONGESTION(4, CongestionPlugin.class),
    RECOVERY(4, RecoveryPlugin.class),
    PROXY(5, ProxyPlugin.class),
    LOAD(5, LoadPlugin.class);

    private final int layer;
    private final Class<?> factory;

    Kind(int layer, Class<?> factory) {
        this.layer = layer;
        this.factory = factory;
    }

    /** The gMix layer. */
    public int layer() {
        return layer;
    }

    /** The interface that factories of this kind implement. */
    public Class<?> factory() {
        return factory;
    }

    /** The name in lower case, as users read it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
