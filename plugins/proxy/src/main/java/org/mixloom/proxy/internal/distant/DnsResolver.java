package org.mixloom.proxy.internal.distant;

import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.resolver.ResolvedAddressTypes;
import io.netty.resolver.dns.DnsNameResolver;
import io.netty.resolver.dns.DnsNameResolverBuilder;
import io.netty.resolver.dns.DnsNameResolverChannelStrategy;
import io.netty.resolver.dns.DnsServerAddressStreamProvider;
import io.netty.resolver.dns.DnsServerAddressStreamProviders;
import io.netty.resolver.dns.NoopAuthoritativeDnsServerCache;
import io.netty.resolver.dns.NoopDnsCache;
import io.netty.resolver.dns.NoopDnsCnameCache;
import io.netty.resolver.dns.SingletonDnsServerAddressStreamProvider;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.mixloom.proxy.internal.wire.DnsLookup;

/** Resolves by the hosts file and DNS. A slow name holds no thread, so it cannot delay another user's. */
final class DnsResolver implements Resolver {

    private final Optional<InetSocketAddress> server;
    private final Map<EventLoop, DnsNameResolver> resolvers = new ConcurrentHashMap<>();

    /** Asks this server, or else the system's. */
    DnsResolver(Optional<InetSocketAddress> server) {
        this.server = server;
    }

    /** The response to a query of any type, as the server gave it. The search stops once {@code wanted} is complete. */
    Future<byte[]> exchange(EventLoop loop, DnsLookup lookup, Future<?> wanted) {
        Future<byte[]> answer = DnsExchange.start(loop, servers().nameServerAddressStream("."), lookup);
        wanted.addListener(done -> answer.cancel(false));
        return answer;
    }

    private DnsServerAddressStreamProvider servers() {
        return server.<DnsServerAddressStreamProvider>map(SingletonDnsServerAddressStreamProvider::new)
                .orElseGet(DnsServerAddressStreamProviders::platformDefault);
    }

    @Override
    public Future<List<InetAddress>> resolve(EventLoop loop, String name) {
        return resolvers.computeIfAbsent(loop, this::create).resolveAll(name);
    }

    private DnsNameResolver create(EventLoop loop) {
        // A cache would keep where users went, and search domains would open the operator's own names to them.
        return new DnsNameResolverBuilder(loop)
                .datagramChannelType(NioDatagramChannel.class)
                .socketChannelType(NioSocketChannel.class)
                .datagramChannelStrategy(DnsNameResolverChannelStrategy.ChannelPerResolution)
                .nameServerProvider(servers())
                .resolvedAddressTypes(ResolvedAddressTypes.IPV4_PREFERRED)
                .completeOncePreferredResolved(false)
                .resolveCache(NoopDnsCache.INSTANCE)
                .cnameCache(NoopDnsCnameCache.INSTANCE)
                .authoritativeDnsServerCache(NoopAuthoritativeDnsServerCache.INSTANCE)
                .searchDomains(List.of())
                .decodeIdn(false)
                .build();
    }
}
