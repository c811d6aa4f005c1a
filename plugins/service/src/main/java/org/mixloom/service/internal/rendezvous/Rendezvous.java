package org.mixloom.service.internal.rendezvous;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.jspecify.annotations.Nullable;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Timer;
import org.mixloom.api.User;
import org.mixloom.api.service.ServiceContext;
import org.mixloom.api.socket.AnonStream;
import org.mixloom.api.socket.HostedAddress;
import org.mixloom.api.socket.StreamHandler;
import org.mixloom.api.support.RateLimiter;
import org.mixloom.api.support.Splice;
import org.mixloom.api.support.WeightedBudget;

/** The streams that wait at one mix, of hosts and of visitors, until each is joined to one of the other kind. */
final class Rendezvous {
    private static final byte HOST = 1;
    private static final byte VISIT = 2;
    private static final int CHALLENGE_BYTES = 32;
    private static final int ROUND_BYTES = 8;
    private static final byte[] CONTEXT = "mixloom rendezvous 1".getBytes(StandardCharsets.US_ASCII);

    private static final int MAX_OFFERS = 16;
    private static final int MAX_VISITORS = 128;

    /** Each costs the check of a signature. A host stays below this. */
    private static final int OFFERS_A_SECOND = 200;

    /** For all channels together, since anybody can open many. */
    private static final int CHECKS_A_SECOND = 2000;

    /** The streams of one channel or session. */
    private final class Caller {
        final Set<Guest> guests = new LinkedHashSet<>();
        final RateLimiter offers = new RateLimiter(OFFERS_A_SECOND, 2 * OFFERS_A_SECOND, context.now());
    }

    /** One service. It is known while a stream of its host waits, and for a round trip after the last was taken. */
    private static final class Place {
        final Bytes id;
        final Deque<Guest> offers = new ArrayDeque<>(4);
        final Deque<Guest> visitors = new ArrayDeque<>(0);
        Bytes round = Bytes.EMPTY;

        @Nullable
        Timer awaited;

        Place(Bytes id) {
            this.id = id;
        }
    }

    private final ServiceContext context;
    private final long patience;
    private final int maxWaiting;
    private final User.Key<Caller> callers = new User.Key<>();
    private final Map<Bytes, Place> places = new HashMap<>();
    private final Set<Place> emptied = new LinkedHashSet<>();
    private final WeightedBudget<Caller> waiting;
    private final Turns<Caller> checks;

    Rendezvous(ServiceContext context, int maxWaiting) {
        this.context = context;
        this.maxWaiting = maxWaiting;
        patience = context.roundTripAllowance().toNanos();
        checks = new Turns<>(context, CHECKS_A_SECOND, 2 * OFFERS_A_SECOND);
        // A host's few streams weigh no more than a single one.
        waiting = new WeightedBudget<>(
                maxWaiting,
                MAX_OFFERS,
                heaviest -> List.copyOf(heaviest.guests).forEach(guest -> guest.refuse("full")));
    }

    StreamHandler accept(AnonStream stream, User user) {
        Caller caller = user.get(callers);
        if (caller == null) {
            caller = new Caller();
            user.put(callers, caller);
        }
        var guest = new Guest(Splice.of(stream), caller);
        guest.expect(1, kind -> guest.greet(kind[0]));
        caller.guests.add(guest);
        waiting.set(caller, caller.guests.size());
        return guest.splice;
    }

    private void match(Place place) {
        while (!place.offers.isEmpty() && !place.visitors.isEmpty()) {
            Guest host = place.offers.element();
            Guest visitor = Collections.min(place.visitors, byShare(place));
            awaitHost(place);
            host.leave();
            visitor.leave();
            host.splice.join(visitor.splice);
            count("joined");
        }
    }

    /** By how many of the waiting visitors share its channel, so that one channel cannot keep the others waiting. */
    private static Comparator<Guest> byShare(Place place) {
        Map<Caller, Long> shares =
                place.visitors.stream().collect(Collectors.groupingBy(guest -> guest.caller, Collectors.counting()));
        return Comparator.comparing(guest -> shares.getOrDefault(guest.caller, 0L));
    }

    /** The host will replace the stream that is being taken, and visitors may wait for that. */
    private void awaitHost(Place place) {
        stopAwaiting(place);
        place.awaited = context.schedule(patience, () -> giveUpOn(place));
        emptied.add(place);
        if (emptied.size() > maxWaiting) {
            giveUpOn(emptied.iterator().next());
        }
    }

    private void stopAwaiting(Place place) {
        if (place.awaited != null) {
            place.awaited.cancel();
            place.awaited = null;
            emptied.remove(place);
        }
    }

    private void giveUpOn(Place place) {
        stopAwaiting(place);
        forgetIfDeserted(place);
    }

    private void forgetIfDeserted(Place place) {
        if (place.offers.isEmpty() && place.awaited == null && places.remove(place.id, place)) {
            List.copyOf(place.visitors).forEach(visitor -> visitor.refuse("not-here"));
        }
    }

    private void count(String event) {
        context.count(event, 1);
    }

    /** A stream that has not been joined. */
    private final class Guest {
        final Splice splice;
        private final Caller caller;
        private final Timer deadline = context.schedule(patience, () -> refuse("timed-out"));
        private Timer turn = () -> {};
        private @Nullable Place place;

        Guest(Splice splice, Caller caller) {
            this.splice = splice;
            this.caller = caller;
        }

        void expect(int length, Consumer<byte[]> then) {
            Runnable read = () -> {
                byte[] bytes = splice.take(length);
                if (bytes != null) {
                    then.accept(bytes);
                } else if (splice.hasEnded()) {
                    refuse("cut-short");
                }
            };
            splice.watch(read);
            read.run();
        }

        void greet(byte kind) {
            if (kind == VISIT) {
                expect(HostedAddress.ID_BYTES, id -> visit(Bytes.of(id)));
            } else if (kind != HOST) {
                refuse("malformed");
            } else if (caller.offers.tryTake(1, context.now())) {
                expect(Ed25519.PUBLIC_KEY_SIZE, key -> expect(ROUND_BYTES, round -> challenge(key, round)));
            } else {
                refuse("over-rate-limit");
            }
        }

        void refuse(String reason) {
            count(reason);
            dismiss();
        }

        void leave() {
            splice.watch(() -> {});
            deadline.cancel();
            turn.cancel();
            caller.guests.remove(this);
            // A caller that is being evicted must not come back with what it has left.
            waiting.set(caller, Math.min(waiting.weightOf(caller), caller.guests.size()));
            if (place != null) {
                place.offers.remove(this);
                place.visitors.remove(this);
            }
        }

        private void dismiss() {
            leave();
            splice.stream().reset();
            if (place != null) {
                forgetIfDeserted(place);
            }
        }

        private void challenge(byte[] key, byte[] round) {
            byte[] challenge = new byte[CHALLENGE_BYTES];
            context.random().nextBytes(challenge);
            var signed = ByteBuffer.allocate(CONTEXT.length + GlobalId.BYTES + CHALLENGE_BYTES + ROUND_BYTES);
            context.self().write(signed.put(CONTEXT));
            byte[] message = signed.put(challenge).put(round).array();
            say(challenge);
            expect(Ed25519.SIGNATURE_SIZE, signature -> {
                splice.watch(this::dismissIfEnded);
                turn = checks.take(caller, () -> {
                    if (Ed25519.verify(signature, 0, key, 0, message, 0, message.length)) {
                        offer(idOf(key), Bytes.of(round));
                    } else {
                        refuse("bad-signature");
                    }
                });
            });
        }

        private void offer(Bytes id, Bytes round) {
            Place own = places.computeIfAbsent(id, Place::new);
            List<Guest> older = own.round.equals(round) ? List.of() : List.copyOf(own.offers);
            own.round = round;
            own.offers.add(this);
            deadline.cancel();
            say(new byte[1]);
            older.forEach(Guest::dismiss);
            if (own.offers.size() > MAX_OFFERS) {
                own.offers.element().refuse("too-many-offers");
            }
            waitAt(own);
        }

        private void visit(Bytes id) {
            Place known = places.get(id);
            if (known == null) {
                refuse("not-here");
                return;
            }
            if (known.visitors.size() >= MAX_VISITORS) {
                Collections.max(known.visitors, byShare(known)).refuse("too-many-visitors");
            }
            known.visitors.add(this);
            waitAt(known);
        }

        private void waitAt(Place own) {
            place = own;
            splice.watch(this::dismissIfEnded);
            dismissIfEnded();
            match(own);
        }

        private void dismissIfEnded() {
            if (splice.hasEnded()) {
                dismiss();
            }
        }

        private void say(byte[] bytes) {
            splice.stream().write(bytes);
            splice.stream().flush();
        }
    }

    private static Bytes idOf(byte[] key) {
        var digest = new SHA256Digest();
        digest.update(key, 0, key.length);
        byte[] hash = new byte[digest.getDigestSize()];
        digest.doFinal(hash, 0);
        return Bytes.of(Arrays.copyOf(hash, HostedAddress.ID_BYTES));
    }
}
