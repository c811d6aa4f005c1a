package org.mixloom.simulation.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.mixloom.api.socket.DatagramHandler;
import org.mixloom.api.socket.ResetCause;

/** Collects what a datagram socket hears. */
final class Mailbox implements DatagramHandler {
    final List<byte[]> datagrams = new ArrayList<>();
    ResetCause closed;

    static byte[] letter(int length) {
        byte[] letter = new byte[length];
        new Random(length).nextBytes(letter);
        return letter;
    }

    @Override
    public void onDatagram(byte[] datagram) {
        datagrams.add(datagram);
    }

    @Override
    public void onClosed(ResetCause cause) {
        closed = cause;
    }
}
