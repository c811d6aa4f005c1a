package org.mixloom.benchmarks.internal;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.mixloom.api.Bytes;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.recoding.internal.sphinx.HopKeys;
import org.mixloom.recoding.internal.sphinx.Payloads;
import org.mixloom.recoding.internal.sphinx.SphinxHop;
import org.mixloom.recoding.internal.sphinx.SphinxRoute;
import org.mixloom.recoding.internal.sphinx.SphinxSender;
import org.mixloom.recoding.internal.sphinx.Unwrapped;

/** The Java side of {@code benchmarks/sphinx-interop}. It answers each line, a verb and hexadecimal fields, with fields. */
public final class SphinxPeer {
    private interface Operation {
        byte[] run() throws RefusedException;
    }

    private final SecureRandom random = new SecureRandom();
    private final SphinxSender sender = new SphinxSender();
    private final SphinxHop hop = new SphinxHop();
    // The timings are of the whole plug-in, replay tag included.
    private final PacketBenchmark timed = new PacketBenchmark();

    private SphinxPeer() throws RefusedException {
        timed.scheme = "sphinx";
        timed.payloadSize = 1024 - Payloads.OVERHEAD;
        timed.prepare();
    }

    public static void main(String[] args) throws IOException, RefusedException {
        var peer = new SphinxPeer();
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        HexFormat hex = HexFormat.of();
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] words = line.split(" ", -1);
            List<byte[]> answer = peer.answer(
                    words[0], Arrays.stream(words).skip(1).map(hex::parseHex).toList());
            System.out.println(answer.stream().map(hex::formatHex).collect(Collectors.joining(" ")));
        }
    }

    private List<byte[]> answer(String verb, List<byte[]> fields) throws RefusedException {
        byte[] first = fields.get(0);
        return switch (verb) {
            case "build" -> List.of(sender.packet(route(first), fields.get(1), (int) number(fields.get(2)), random));
            case "unwrap" -> unwrap(first, fields.get(1));
            case "unpad" -> List.of(Payloads.unpad(first));
            case "block" -> {
                SphinxSender.ReplyBlock made = sender.replyBlock(route(first), random);
                yield List.of(made.block().toArray(), made.recovery().toArray());
            }
            case "reply" -> {
                SphinxSender.Reply reply = sender.reply(Bytes.of(first), fields.get(1), (int) number(fields.get(2)));
                yield List.of(reply.firstHop().toArray(), reply.packet());
            }
            case "recover" -> List.of(sender.recover(Bytes.of(first), fields.get(1)));
            case "time-unwrap" -> List.of(field(meanNanos(timed::unwrap, number(first))));
            case "time-build" -> List.of(field(meanNanos(timed::build, number(first))));
            default -> throw new IllegalArgumentException("unknown request " + verb);
        };
    }

    private List<byte[]> unwrap(byte[] key, byte[] packet) throws RefusedException {
        HopKeys keys = hop.authenticate(key, packet).orElseThrow(() -> new RefusedException(SphinxHop.BAD_MAC));
        Unwrapped unwrapped = hop.unwrap(keys, packet);
        if (unwrapped instanceof Unwrapped.Forward forward) {
            return List.of(forward.nextAddress(), field(forward.delayNanos()), forward.packet());
        }
        var end = (Unwrapped.Final) unwrapped;
        return List.of(end.destination(), end.identifier(), end.payload());
    }

    private static long meanNanos(Operation operation, long duration) throws RefusedException {
        long start = System.nanoTime();
        long count = 0;
        do {
            if (operation.run().length == 0) {
                throw new IllegalStateException("an empty packet");
            }
            count++;
        } while (System.nanoTime() - start < duration);
        return (System.nanoTime() - start) / count;
    }

    private static SphinxRoute route(byte[] encoded) {
        var in = ByteBuffer.wrap(encoded);
        int version = in.getShort();
        Bytes destination = take(in, 32);
        Bytes identifier = take(in, 16);
        var nodes = new ArrayList<SphinxRoute.Node>();
        while (in.hasRemaining()) {
            nodes.add(new SphinxRoute.Node(take(in, 32), take(in, 32), in.getLong()));
        }
        return new SphinxRoute(version, nodes, destination, identifier);
    }

    private static Bytes take(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return Bytes.of(bytes);
    }

    private static long number(byte[] field) {
        return ByteBuffer.wrap(field).getLong();
    }

    private static byte[] field(long number) {
        return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
    }
}
