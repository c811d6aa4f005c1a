package org.mixloom.proxy.internal.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.socksx.v4.Socks4CommandRequest;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class SocksDecodersTest {
    @Test
    void aNameThatIdnaRefusesIsReportedOnceWhateverFollowsIt() {
        var channel = new EmbeddedChannel(SocksDecoders.version4());
        for (String piece : List.of("\4\1\0P\0\0\0\1user\0e\223a\0early", "more\0data")) {
            channel.writeInbound(Unpooled.copiedBuffer(piece, StandardCharsets.ISO_8859_1));
        }
        channel.finish();
        assertThat(channel.inboundMessages())
                .singleElement()
                .matches(request ->
                        ((Socks4CommandRequest) request).decoderResult().isFailure());
    }
}
