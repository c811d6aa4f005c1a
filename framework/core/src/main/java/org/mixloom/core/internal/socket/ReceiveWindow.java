package org.mixloom.core.internal.socket;

import org.mixloom.api.recoding.RefusedException;

/** Limits a stream's unread bytes. It starts small, so that many streams fit, and grows while the reader keeps up. */
final class ReceiveWindow {
    static final int INITIAL = 32 << 10;

    private static final int CHANNEL_WINDOWS_OF_A_SESSION = 16;

    private final SocketHost host;
    private long size = INITIAL;
    private long allowed = INITIAL;
    private long unread;

    ReceiveWindow(SocketHost host) {
        this.host = host;
    }

    void received(int bytes) throws RefusedException {
        if (bytes > allowed) {
            throw new RefusedException("window-violation");
        }
        allowed -= bytes;
        unread += bytes;
    }

    /** The reader is done with these bytes. Returns the credit to grant, or 0 while that is not worth a frame. */
    int consumed(int bytes, int streamsInSession) {
        unread -= Math.min(unread, bytes);
        if (size - allowed - unread < size / 4) {
            return 0;
        }
        long channel = host.network().channelWindow().bytes();
        long share = Math.min(2 * channel, CHANNEL_WINDOWS_OF_A_SESSION * channel / streamsInSession);
        long wanted = host.budget().isTight() ? size / 2 : unread <= size / 2 ? 2 * size : size;
        size = Math.max(INITIAL, Math.min(share, wanted));
        long grant = Math.max(0, size - allowed - unread);
        allowed += grant;
        return (int) grant;
    }
}
