package org.mixloom.api.socket;

import java.util.function.Consumer;
import org.mixloom.api.MixInfo;
import org.mixloom.api.User;

/** A mix's side of Layer 4, where services listen. Any thread may use it. Callbacks must not block. */
public interface ServicePorts {
    /** A port in use. */
    interface Binding extends AutoCloseable {
        /** Frees the port. Streams and datagram sockets that are open stay so. */
        @Override
        void close();
    }

    /** Takes new streams. */
    interface StreamAcceptor {
        /**
         * A client has opened a stream.
         *
         * @param user the same for all sockets of one channel or session, for limits that span them
         */
        StreamHandler accept(AnonStream stream, User user);
    }

    /** Takes new datagram sockets. */
    interface DatagramAcceptor {
        /**
         * The first datagram of a client's socket is about to be delivered. Without
         * {@link DatagramOption#CONNECTION_BASED}, every datagram comes on a socket of its own.
         *
         * @param socket sends replies, if the client asked for {@link DatagramOption#DUPLEX}
         */
        DatagramHandler accept(DatagramSocket socket, User user);
    }

    /**
     * Serves streams on a port from 1 to 65535.
     *
     * @throws IllegalStateException if the port is taken
     */
    Binding listen(int port, StreamAcceptor acceptor);

    /** Serves streams with blocking reads and writes. The acceptor hands each to a thread of its own choice. */
    Binding listenBlocking(int port, Consumer<StreamSocket> acceptor);

    /**
     * Serves datagrams on a port from 1 to 65535. Their ports are separate from those of streams.
     *
     * @throws IllegalStateException if the port is taken
     */
    Binding listenDatagrams(int port, DatagramAcceptor acceptor);

    /** Lists a service in this mix's descriptor, where clients find it by name. */
    void advertise(MixInfo.Service service);
}
