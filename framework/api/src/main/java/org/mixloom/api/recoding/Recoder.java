package org.mixloom.api.recoding;

import org.mixloom.api.Message;

/**
 * The mix side of a scheme. Each worker has its own, and all cells of a channel come to the same one.
 *
 * <p>It is called by one thread at a time, and must not block. It owns each message, with its payload, until it
 * forwards, drops or refuses it.
 */
public interface Recoder {
    /**
     * Removes this mix's layer from a request, or adds it to a reply, and answers through the context, now or later. At
     * a cascade's last mix a request leaves as a bare payload, a reply arrives as one, and the set-up leaves as a single
     * {@link Message.Type#SET_UP} message of any content.
     *
     * @throws RefusedException to drop this message and count the reason. A channel that needs its cells in order is
     *     closed too. Any other exception costs the message and its channel.
     */
    void recode(Message message) throws RefusedException;
}
