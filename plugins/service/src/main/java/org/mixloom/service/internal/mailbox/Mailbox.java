package org.mixloom.service.internal.mailbox;

import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;
import org.mixloom.api.Bytes;
import org.mixloom.api.User;
import org.mixloom.api.service.ServiceContext;
import org.mixloom.api.service.Store;
import org.mixloom.api.socket.DatagramOption;
import org.mixloom.api.socket.DatagramSocket;
import org.mixloom.service.internal.mailbox.BoxMessage.Code;

/** Answers each request once. It keeps nothing but the boxes. */
final class Mailbox {
    private final ServiceContext context;
    private final Store store;
    private final Duration lifetime;
    private final Shares shares;

    Mailbox(MailboxPlugin.Settings settings, ServiceContext context) {
        this.context = context;
        store = context.store();
        lifetime = Duration.ofDays(settings.days());
        shares = new Shares(settings.writeRate(), context.now());
    }

    void serve(byte[] datagram, DatagramSocket socket, User channel) {
        BoxMessage request = BoxMessage.read(datagram).orElse(null);
        if (request == null
                || (request.code() != Code.READ && request.code() != Code.WRITE)
                || !socket.options().contains(DatagramOption.DUPLEX)) {
            context.count("malformed", 1);
            return;
        }
        Shares.Share share = shares.of(channel, context.now());
        Consumer<BoxMessage> answer = message -> {
            share.answered();
            boolean sent = socket.send(message.toDatagram());
            context.count(sent ? message.code().name().toLowerCase(Locale.ROOT) : "answer-dropped", 1);
        };
        if (!share.asked()) {
            answer.accept(request.answer(Code.BUSY));
        } else if (request.code() == Code.READ) {
            read(request, answer);
        } else if (!share.mayWrite(context.now())) {
            answer.accept(request.answer(Code.BUSY));
        } else if (!request.box().isGenuine()) {
            answer.accept(request.answer(Code.FORGED));
        } else {
            write(request, answer);
        }
    }

    private void read(BoxMessage request, Consumer<BoxMessage> answer) {
        Bytes name = request.box().name();
        store.get(
                name,
                (outcome, stored) ->
                        answer.accept(stored.map(value -> new BoxMessage(Code.FOUND, Box.ofStored(name, value)))
                                .orElseGet(() -> request.answer(
                                        outcome == Store.Outcome.DONE ? Code.EMPTY : refusal(outcome)))));
    }

    private void write(BoxMessage request, Consumer<BoxMessage> answer) {
        Box box = request.box();
        store.putIfAbsent(box.name(), box.stored(), lifetime, outcome -> {
            switch (outcome) {
                case DONE -> answer.accept(request.answer(Code.STORED));
                case EXISTS ->
                    read(
                            request,
                            held -> answer.accept(
                                    held.code() == Code.FOUND && held.box().equals(box)
                                            ? request.answer(Code.STORED)
                                            : held));
                default -> answer.accept(request.answer(refusal(outcome)));
            }
        });
    }

    private static Code refusal(Store.Outcome outcome) {
        return switch (outcome) {
            case FULL -> Code.FULL;
            case BUSY -> Code.BUSY;
            default -> Code.FAILED;
        };
    }
}
