package org.mixloom.api.recoding;

/** The tags seen under one key. All workers share it, it lives exactly as long as the key, and it is never wiped. */
public interface ReplayTable {
    /**
     * Records a tag, in one atomic step with the look-up. Call it only for a message that has been authenticated.
     *
     * @param tag at least 16 bytes, the same for every form of the message that this mix would accept
     * @throws RefusedException if the tag has been seen ("replay") or there is no room for it ("replay-table-full")
     */
    void admit(byte[] tag) throws RefusedException;
}
