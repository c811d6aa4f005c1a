package org.mixloom.proxy.internal.local;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One plain request and its response, between the application and the relay. Both heads lose their hop-by-hop fields
 * and gain "Connection: close", so a later request, which may be for another host, never follows on the same stream.
 */
final class HttpExchange extends ChannelDuplexHandler {
    private static final int MAX_HEAD = 64 * 1024;
    private static final Pattern END_OF_HEAD = Pattern.compile("\n\r?\n");
    private static final List<String> HOP_BY_HOP = List.of(
            "connection",
            "keep-alive",
            "proxy-authenticate",
            "proxy-authentication-info",
            "proxy-authorization",
            "proxy-connection",
            "te",
            "upgrade");
    /** The body keeps its framing, so these stay whatever "Connection" names. */
    private static final Set<String> KEPT = Set.of("content-length", "transfer-encoding", "host");

    private final EmbeddedChannel encoder = new EmbeddedChannel(new HttpRequestEncoder());
    private final StringBuilder head = new StringBuilder();
    private boolean requestEnded;
    private boolean inResponseBody;

    static HttpDecoderConfig limits() {
        return new HttpDecoderConfig()
                .setMaxInitialLineLength(MAX_HEAD)
                .setMaxHeaderSize(MAX_HEAD)
                .setMaxChunkSize(MAX_HEAD);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (requestEnded || !(message instanceof HttpObject part)) {
            ReferenceCountUtil.release(message);
            return;
        }
        if (part.decoderResult().isFailure()) {
            ReferenceCountUtil.release(message);
            throw new IllegalArgumentException("the request's body is malformed");
        }
        if (part instanceof HttpRequest request) {
            removeHopByHop(request.headers()).set("Connection", "close");
        }
        requestEnded = part instanceof LastHttpContent;
        encoder.writeOutbound(part);
        for (Object bytes = encoder.readOutbound(); bytes != null; bytes = encoder.readOutbound()) {
            context.fireChannelRead(bytes);
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (inResponseBody) {
            context.write(message, promise);
            return;
        }
        var data = (ByteBuf) message;
        int searched = Math.max(0, head.length() - 2);
        head.append(data.toString(StandardCharsets.ISO_8859_1));
        data.release();
        var out = new StringBuilder();
        for (Matcher end = END_OF_HEAD.matcher(head); !inResponseBody && end.find(searched); searched = 0) {
            out.append(rewrite(head.substring(0, end.end())));
            head.delete(0, end.end());
        }
        if (inResponseBody) {
            out.append(head);
            head.setLength(0);
            head.trimToSize();
        } else if (head.length() > MAX_HEAD) {
            throw new IllegalArgumentException("the response's head is too long");
        }
        context.write(Unpooled.copiedBuffer(out, StandardCharsets.ISO_8859_1), promise);
    }

    private String rewrite(String text) {
        var decoder = new EmbeddedChannel(new HttpResponseDecoder(limits().setStrictLineParsing(false)));
        decoder.writeInbound(Unpooled.copiedBuffer(text, StandardCharsets.ISO_8859_1));
        HttpResponse response = decoder.readInbound();
        decoder.finishAndReleaseAll();
        if (response == null || response.decoderResult().isFailure()) {
            throw new IllegalArgumentException("the response is malformed");
        }
        HttpHeaders headers = removeHopByHop(response.headers());
        // A server must not be able to pose as the proxy and ask for its password.
        if (response.status().equals(HttpResponseStatus.PROXY_AUTHENTICATION_REQUIRED)) {
            response.setStatus(HttpResponseStatus.BAD_GATEWAY);
        }
        inResponseBody = response.status().codeClass() != HttpStatusClass.INFORMATIONAL;
        if (inResponseBody) {
            headers.set("Connection", "close");
        }
        var out = new StringBuilder(response.protocolVersion() + " " + response.status() + "\r\n");
        headers.forEach(field ->
                out.append(field.getKey()).append(": ").append(field.getValue()).append("\r\n"));
        return out.append("\r\n").toString();
    }

    private static HttpHeaders removeHopByHop(HttpHeaders headers) {
        for (String name : String.join(",", headers.getAll("connection"))
                .toLowerCase(Locale.ROOT)
                .split(",")) {
            if (!KEPT.contains(name.strip())) {
                headers.remove(name.strip());
            }
        }
        HOP_BY_HOP.forEach(headers::remove);
        return headers;
    }
}
