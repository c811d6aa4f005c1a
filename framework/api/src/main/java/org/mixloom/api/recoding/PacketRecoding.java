package org.mixloom.api.recoding;

import java.security.SecureRandom;
import java.util.Optional;
import org.mixloom.api.Capability;
import org.mixloom.api.Message;

/** A scheme in which every message stands alone, so that no mix can tell which belong together. */
public non-sealed interface PacketRecoding<K> extends Recoding<K> {
    /**
     * Replaces the message's payload with a packet for its {@link Message#route}. The last hop gets the payload back.
     *
     * @throws RefusedException if a mix's key is malformed
     */
    void wrap(Message message, SecureRandom random) throws RefusedException;

    /** Creates one node's means to make, use and read reply blocks. Present if the scheme is {@link Capability#DUPLEX}. */
    default Optional<ReplyCoder> replyCoder(SecureRandom random) {
        return Optional.empty();
    }
}
