package org.mixloom.recoding.internal;

import org.mixloom.api.Capability;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Setting;
import org.mixloom.api.Traits;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.recoding.RecodingPlugin;
import org.mixloom.recoding.internal.crypto.Envelope;
import org.mixloom.recoding.internal.crypto.RsaKem;
import org.mixloom.recoding.internal.crypto.Suite;
import org.mixloom.recoding.internal.packet.NestedEnvelopes;

/** The paper's scheme for single messages: RSA-OAEP and AES-OFB at every hop, to which we add an HMAC. */
public final class RsaOaepAes implements RecodingPlugin<RsaOaepAes.Settings> {
    /** The keys beside {@code plugin = rsa-oaep-aes}. */
    public record Settings(
            @Setting(doc = Common.RSA_DOC, value = "2048") int keySize,
            @Setting(doc = Common.AES_DOC, value = "128") int aesKeySize,

            @Setting(
                    doc = Common.PAYLOAD_DOC,
                    value = Common.PAYLOAD,
                    min = Common.PAYLOAD_MIN,
                    max = Common.PAYLOAD_MAX)
            int payloadSize) {
        public Settings {
            Common.checkRsa(keySize);
            Common.checkAes(aesKeySize);
        }
    }

    @Override
    public PluginInfo<Settings> info() {
        return new PluginInfo<>(
                "rsa-oaep-aes",
                "1",
                "One-way packets for cascades, with RSA-OAEP and AES at every hop.",
                Settings.class);
    }

    @Override
    public Traits traits(Settings settings) {
        return Traits.of(Capability.RELIABLE, Capability.HOP_HEADERS);
    }

    @Override
    public PacketRecoding<?> create(Settings settings, int hops) {
        var suite = new Suite(Suite.Mode.OFB_HMAC, settings.aesKeySize());
        String scheme = suite.describe(info().name(), settings.payloadSize());
        return new NestedEnvelopes(
                new Envelope(scheme, new RsaKem(settings.keySize()), suite), settings.payloadSize(), hops);
    }
}
