package org.mixloom.congestion.internal.recovery;

import org.jspecify.annotations.Nullable;
import org.mixloom.api.InvalidSettingException;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Setting;
import org.mixloom.api.Traits;
import org.mixloom.api.congestion.Delivery;
import org.mixloom.api.congestion.LossRecovery;
import org.mixloom.api.congestion.RecoveryContext;
import org.mixloom.api.congestion.RecoveryPlugin;
import org.mixloom.api.congestion.SentPacket;

/** TCP's fast retransmit: a packet is lost once enough later ones have arrived. */
public final class Dupack implements RecoveryPlugin<Dupack.Settings> {
    private static final String ADAPTIVE = "adaptive";

    public record Settings(
            @Setting(
                    doc = "How many duplicate acknowledgements mean a loss: a number, or adaptive as in RR-TCP.",
                    value = "3")
            String threshold,

            @Setting(doc = "Whether the sender acts on selective acknowledgements.", value = "true")
            boolean sack) {
        public Settings {
            if (!threshold.equals(ADAPTIVE) && !threshold.matches("[1-9][0-9]{0,5}")) {
                throw new InvalidSettingException("threshold", "must be adaptive or a whole number from 1 to 999999");
            }
        }
    }

    @Override
    public PluginInfo<Settings> info() {
        return new PluginInfo<>(
                "dupack",
                "1",
                "Takes a packet for lost after a number of duplicate acknowledgements, as TCP does.",
                Settings.class);
    }

    @Override
    public Traits traits(Settings settings) {
        return Traits.of();
    }

    @Override
    public LossRecovery create(Settings settings, RecoveryContext context) {
        return new Counter(settings, context);
    }

    private static final class Counter implements LossRecovery {
        private final RecoveryContext context;
        private final boolean sack;
        private final @Nullable AdaptiveThreshold adaptive;
        private int threshold;
        private int duplicates;
        // What lay beyond the gap before the duplicates that began this fast recovery.
        private int uncredited;
        private long resent = -1;
        // Up to here the sender is going back over its window, as TCP does after a time-out and Tahoe after any loss.
        private long goingBackUntil;

        Counter(Settings settings, RecoveryContext context) {
            this.context = context;
            sack = settings.sack();
            adaptive = settings.threshold().equals(ADAPTIVE) ? new AdaptiveThreshold() : null;
            threshold = adaptive == null ? Integer.parseInt(settings.threshold()) : adaptive.value();
        }

        @Override
        public void acknowledged(Delivery delivery) {
            if (adaptive != null) {
                threshold = adaptive.value();
            }
            if (sack) {
                context.overtaken().stream()
                        .filter(packet -> packet.overtaken() >= threshold)
                        .forEach(context::lose);
                return;
            }
            duplicates = delivery.advanced() > 0 ? 0 : duplicates + delivery.segments();
            boolean partial = delivery.advanced() > 0 && context.recovering();
            if ((partial || duplicates >= threshold) && context.firstMissing() > resent && !goingBack()) {
                resent = context.firstMissing();
                uncredited = partial ? uncredited : Math.max(0, context.arrivedBeyondGap() - duplicates);
                context.loseFirstMissing();
                if (!context.recovering()) {
                    context.loseAll();
                    goingBackUntil = context.nextSegment();
                }
            }
        }

        @Override
        public void arrivedLate(SentPacket packet, boolean takenForLost) {
            if (adaptive != null && packet.overtaken() > 0) {
                adaptive.reordered(packet.overtaken());
                if (takenForLost) {
                    adaptive.resentNeedlessly();
                    context.undoLoss(packet);
                }
            }
        }

        @Override
        public void timedOut(int inARow) {
            if (adaptive != null && context.arrivedBeyondGap() > 0) {
                adaptive.waitedTooLong();
            }
            duplicates = 0;
            goingBackUntil = context.nextSegment();
            context.loseAll();
        }

        @Override
        public boolean selective() {
            return sack;
        }

        @Override
        public boolean needsEveryAcknowledgement() {
            return true;
        }

        /** Without selective acknowledgements, only the duplicates of this fast recovery inflate the window. */
        @Override
        public int stillCounted() {
            if (sack || goingBack()) {
                return 0;
            }
            return context.recovering() ? Math.min(uncredited, context.arrivedBeyondGap()) : context.arrivedBeyondGap();
        }

        private boolean goingBack() {
            return context.firstMissing() < goingBackUntil;
        }
    }
}
