package org.mixloom.api.congestion;

import java.util.List;

/** What a {@link LossRecovery} can see and do. None of these methods calls it back. */
public interface RecoveryContext extends FlowContext {
    /** The packets in flight that have been {@link SentPacket#overtaken}, oldest first, in a list of the caller's own. */
    List<SentPacket> overtaken();

    /** How many segments beyond {@link #firstMissing} are known to have arrived. */
    int arrivedBeyondGap();

    /** The network's published delay at one mix; 0 if only the load decides it. */
    long mixingDelay();

    /** The mixes on a route. */
    int hops();

    /** The longest that the peer waits in order to acknowledge several packets together. */
    long acknowledgementDelay();

    /** What {@link CongestionControl#recovering} says. */
    boolean recovering();

    /** Takes a packet for lost: tells the congestion control, and resends its segment unless a copy is in flight. */
    void lose(SentPacket packet);

    /** Calls {@link #lose} for the packets in flight that carry {@link #firstMissing}. */
    void loseFirstMissing();

    /** Takes all in flight for lost, and tells the congestion control of a time-out. */
    void loseAll();

    /** Resends {@link #firstMissing} to draw an acknowledgement, and takes nothing for lost. */
    void probe();

    /** Tells the congestion control that this packet was wrongly taken for lost. */
    void undoLoss(SentPacket packet);
}
