package org.mixloom.proxy.internal;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.mixloom.api.GlobalId;
import org.mixloom.api.MixInfo;
import org.mixloom.api.socket.AnonStream;
import org.mixloom.api.socket.DatagramHandler;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.DatagramSocket;
import org.mixloom.api.socket.Destination;
import org.mixloom.api.socket.Sockets;
import org.mixloom.api.socket.StreamHandler;
import org.mixloom.api.socket.StreamSocket;
import org.mixloom.testkit.proxy.MemoryMix;

/** A network of several mixes, numbered from 0, whose client takes the first that fits. */
record Mixes(List<MemoryMix> all) implements Sockets {
    @Override
    public List<MixInfo> mixes() {
        return IntStream.range(0, all.size())
                .mapToObj(i -> new MixInfo(
                        new GlobalId(0, i),
                        Optional.empty(),
                        all.get(i).mixes().get(0).services()))
                .toList();
    }

    private MemoryMix pick(Destination to) {
        return all.get((int)
                mixes().stream().filter(to.mix()).findFirst().orElseThrow().id().low());
    }

    @Override
    public AnonStream openStream(Destination to, StreamHandler handler) {
        return pick(to).openStream(Destination.anyMix(to.port()), handler);
    }

    @Override
    public StreamSocket connect(Destination to) {
        return pick(to).connect(Destination.anyMix(to.port()));
    }

    @Override
    public DatagramSocket openDatagrams(Destination to, Set<DatagramOption> options, DatagramHandler handler) {
        return pick(to).openDatagrams(Destination.anyMix(to.port()), options, handler);
    }
}
