package org.mixloom.recoding.internal;

import org.mixloom.api.Capability;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Setting;
import org.mixloom.api.Traits;
import org.mixloom.api.recoding.ChannelRecoding;
import org.mixloom.api.recoding.RecodingPlugin;
import org.mixloom.recoding.internal.channel.CellFormat;
import org.mixloom.recoding.internal.channel.ChannelScheme;
import org.mixloom.recoding.internal.crypto.RsaKem;
import org.mixloom.recoding.internal.crypto.Suite;

/** The paper's channel with explicit IVs, in which each cell can be read without the others. */
public final class LossTolerantChannel implements RecodingPlugin<LossTolerantChannel.Settings> {
    /** The values of {@code cipher}. */
    public enum Cipher {
        CBC_HMAC,
        GCM
    }

    /** The keys beside {@code plugin = rsa-aes-loss-tolerant-channel}. */
    public record Settings(
            @Setting(doc = Common.RSA_DOC, value = "2048") int keySize,
            @Setting(doc = Common.AES_DOC, value = "128") int aesKeySize,

            @Setting(
                    doc = Common.PAYLOAD_DOC,
                    value = Common.PAYLOAD,
                    min = Common.PAYLOAD_MIN,
                    max = Common.PAYLOAD_MAX)
            int payloadSize,

            @Setting(doc = "How cells are protected: the paper's cbc-hmac, or gcm.", value = "cbc-hmac")
            Cipher cipher) {
        public Settings {
            Common.checkRsa(keySize);
            Common.checkAes(aesKeySize);
        }
    }

    @Override
    public PluginInfo<Settings> info() {
        return new PluginInfo<>(
                "rsa-aes-loss-tolerant-channel",
                "1",
                "A channel that survives lost, duplicated and reordered cells, set up with RSA-OAEP.",
                Settings.class);
    }

    @Override
    public Traits traits(Settings settings) {
        // It accepts gaps and swaps, so the layers above cannot rely on it for order.
        return Traits.of(Capability.DUPLEX, Capability.RELIABLE, Capability.CONNECTION_BASED);
    }

    @Override
    public ChannelRecoding<?> create(Settings settings, int hops) {
        Suite.Mode mode = settings.cipher() == Cipher.GCM ? Suite.Mode.GCM : Suite.Mode.CBC_HMAC;
        CellFormat format = CellFormat.tolerant(new Suite(mode, settings.aesKeySize()));
        return new ChannelScheme(info().name(), new RsaKem(settings.keySize()), format, settings.payloadSize(), hops);
    }
}
