package org.mixloom.loadgen.internal.traffic;

import java.util.List;
import java.util.function.Consumer;
import org.mixloom.api.MixInfo;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.ServicePorts;

/** Takes generated messages at a mix, and answers those that ask for it. */
public final class Sink {
    static final MixInfo.Service SERVICE = new MixInfo.Service("load-sink", 7357, List.of());

    /** Hears each request, with a way to answer its client. */
    interface Witness {
        void saw(Note request, Consumer<Note> answer);
    }

    private Sink() {}

    /** Serves a mix in the generator's own process, which is told of each arrival directly. */
    public static void serve(ServicePorts ports, Consumer<Note> arrivals) {
        bind(ports, (request, answer) -> arrivals.accept(request));
    }

    static List<ServicePorts.Binding> bind(ServicePorts ports, Witness witness) {
        var bindings = List.of(
                ports.listen(SERVICE.port(), (stream, user) -> new Visit(witness, true).connection.over(stream)),
                ports.listenDatagrams(
                        SERVICE.port(),
                        (socket, user) -> new Visit(witness, socket.options().contains(DatagramOption.DUPLEX))
                                .connection.over(socket)));
        ports.advertise(SERVICE);
        return bindings;
    }

    private static final class Visit implements Connection.Owner {
        private final Connection connection = new Connection(this);
        private final Consumer<Note> answer = this::answer;
        private final Witness witness;
        private final boolean duplex;

        Visit(Witness witness, boolean duplex) {
            this.witness = witness;
            this.duplex = duplex;
        }

        @Override
        public void onNote(Note note) {
            if (note.type() == Note.Type.REQUEST) {
                witness.saw(note, answer);
                if (note.replySize() > 0) {
                    answer(note.answer(Note.Type.REPLY, 0));
                }
            }
        }

        private void answer(Note note) {
            if (duplex && !connection.send(note)) {
                connection.abort();
            }
        }
    }
}
