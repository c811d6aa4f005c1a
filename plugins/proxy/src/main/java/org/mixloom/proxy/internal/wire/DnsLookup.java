package org.mixloom.proxy.internal.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.dns.DnsQuestion;
import io.netty.handler.codec.dns.DnsRawRecord;
import io.netty.handler.codec.dns.DnsRecord;
import io.netty.handler.codec.dns.DnsRecordDecoder;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.util.NetUtil;
import io.netty.util.ReferenceCountUtil;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One DNS query, reduced to its question and the flags that change the answer. */
public final class DnsLookup {
    private static final int HEADER = 12;
    private static final int RESPONSE = 0x8000;
    private static final int OPCODE = 0x7800;
    private static final int TRUNCATED = 0x0200;
    private static final int RECURSION_AVAILABLE = 0x0080;
    private static final int KEPT_FLAGS = 0x0130; // RD, AD and CD
    private static final int DNSSEC_OK = 0x8000;
    private static final int PLAIN_SIZE = 512;
    private static final int EDNS_SIZE = 1232;
    private static final List<Integer> SERVICE_BINDINGS = List.of(64, 65);
    private static final int IPV4_HINT = 4;
    private static final int IPV6_HINT = 6;
    private static final Pattern REVERSE = Pattern.compile("(?i)(.+)\\.(in-addr|ip6)\\.arpa\\.");

    private final int id;
    private final int flags;
    private final DnsQuestion question;
    private final byte[] questionBytes;
    private int udpSize = PLAIN_SIZE;
    private int ednsFlags = -1;

    private DnsLookup(ByteBuf in) throws Exception {
        id = in.getUnsignedShort(0);
        flags = in.getUnsignedShort(2);
        if ((flags & RESPONSE) != 0 || in.getUnsignedShort(4) != 1) {
            throw new IllegalArgumentException();
        }
        // A pointer into the header would make the name depend on the identifier, which changes on the way.
        for (int at = HEADER; in.getByte(at) != 0; at += in.getByte(at) + 1) {
            if (in.getUnsignedByte(at) > 63 || at - HEADER > 253) {
                throw new IllegalArgumentException();
            }
        }
        question = DnsRecordDecoder.DEFAULT.decodeQuestion(in.skipBytes(HEADER));
        questionBytes = ByteBufUtil.getBytes(in, HEADER, in.readerIndex() - HEADER);
        eachRecord(in, record -> {
            if (record.type().equals(DnsRecordType.OPT)) {
                udpSize = Math.max(PLAIN_SIZE, Math.min(4096, record.dnsClass()));
                ednsFlags = (int) record.timeToLive() & DNSSEC_OK;
            }
        });
    }

    /** The query in the message, or null if it is not a query with one question. */
    public static @Nullable DnsLookup read(byte[] message) {
        try {
            return new DnsLookup(Unpooled.wrappedBuffer(message));
        } catch (Exception e) {
            return null;
        }
    }

    /** The addresses in a response's records, with the hints in SVCB and HTTPS records. */
    public static List<InetAddress> addressesIn(byte[] response) {
        var found = new ArrayList<InetAddress>();
        ByteBuf in = Unpooled.wrappedBuffer(response);
        try {
            in.skipBytes(HEADER);
            for (int i = in.getUnsignedShort(4); i > 0; i--) {
                DnsRecordDecoder.DEFAULT.decodeQuestion(in);
            }
            eachRecord(in, record -> {
                if (record instanceof DnsRawRecord raw
                        && List.of(DnsRecordType.A, DnsRecordType.AAAA).contains(raw.type())) {
                    found.add(Addresses.of(ByteBufUtil.getBytes(raw.content())));
                } else if (record instanceof DnsRawRecord raw
                        && SERVICE_BINDINGS.contains(raw.type().intValue())) {
                    addHints(raw.content().duplicate(), found);
                }
            });
        } catch (Exception e) {
            throw new Refusal(Status.FAILED);
        }
        return found;
    }

    /** RFC 9460: a priority, a name that is never compressed, and parameters of key, length and value. */
    private static void addHints(ByteBuf in, List<InetAddress> found) {
        in.skipBytes(2);
        for (int label = in.readUnsignedByte(); label > 0; label = in.readUnsignedByte()) {
            in.skipBytes(label);
        }
        while (in.isReadable()) {
            int key = in.readUnsignedShort();
            ByteBuf value = in.readSlice(in.readUnsignedShort());
            while ((key == IPV4_HINT || key == IPV6_HINT) && value.isReadable()) {
                found.add(Addresses.of(ByteBufUtil.getBytes(value.readSlice(key == IPV4_HINT ? 4 : 16))));
            }
        }
    }

    /** Whether the message is a response with this identifier. */
    public static boolean answers(byte[] message, int id) {
        var in = ByteBuffer.wrap(message);
        return message.length >= HEADER && in.getChar(0) == id && (in.getChar(2) & RESPONSE) != 0;
    }

    /** Whether a response asks for a retry over TCP. */
    public static boolean isTruncated(byte[] response) {
        return (ByteBuffer.wrap(response).getChar(2) & TRUNCATED) != 0;
    }

    /** Whether it is a look-up on the internet, and no update, zone transfer or question about the server itself. */
    public boolean isOrdinary() {
        return (flags & OPCODE) == 0
                && question.dnsClass() == DnsRecord.CLASS_IN
                && !List.of(DnsRecordType.AXFR, DnsRecordType.IXFR).contains(question.type());
    }

    /** The name in the question, in lower case. */
    public String name() {
        return question.name().toLowerCase(Locale.ROOT);
    }

    /** Whether it asks for the DNSSEC keys of the root or a top-level domain, which a validating program needs. */
    public boolean isForTopLevelKeys() {
        return name().indexOf('.') == name().length() - 1
                && List.of(DnsRecordType.DS, DnsRecordType.DNSKEY).contains(question.type());
    }

    /** The address whose name a reverse look-up asks for. */
    public Optional<InetAddress> reversed() {
        Matcher name = REVERSE.matcher(question.name());
        if (!name.matches()) {
            return Optional.empty();
        }
        List<String> labels = Arrays.asList(name.group(1).split("\\."));
        Collections.reverse(labels);
        String text = name.group(2).equalsIgnoreCase("ip6")
                ? String.join("", labels).replaceAll("(.{4})(?!$)", "$1:")
                : String.join(".", labels);
        return Optional.ofNullable(NetUtil.createByteArrayFromIpAddressString(text))
                .map(Addresses::of);
    }

    /** The query with another identifier, and without EDNS options such as cookies and the client's subnet. */
    public byte[] encode(int newId) {
        return ByteBufUtil.getBytes(message(newId, flags & KEPT_FLAGS));
    }

    /** The response as this query's sender expects it. Over UDP, one that is too long becomes a call to use TCP. */
    public byte[] reply(byte[] response, boolean overUdp) {
        if (overUdp && response.length > udpSize) {
            return empty(TRUNCATED);
        }
        return ByteBuffer.wrap(response.clone()).putShort((short) id).array();
    }

    /** A response that reports an error. */
    public byte[] error(DnsResponseCode code) {
        return empty(code.intValue());
    }

    private byte[] empty(int moreFlags) {
        return ByteBufUtil.getBytes(
                message(id, RESPONSE | RECURSION_AVAILABLE | (flags & (OPCODE | 0x0100)) | moreFlags));
    }

    private ByteBuf message(int newId, int newFlags) {
        ByteBuf out = Unpooled.buffer()
                .writeShort(newId)
                .writeShort(newFlags)
                .writeShort(1)
                .writeInt(0);
        out.writeShort(ednsFlags < 0 ? 0 : 1).writeBytes(questionBytes);
        if (ednsFlags >= 0) {
            out.writeByte(0)
                    .writeShort(DnsRecordType.OPT.intValue())
                    .writeShort(EDNS_SIZE)
                    .writeInt(ednsFlags)
                    .writeShort(0);
        }
        return out;
    }

    private static void eachRecord(ByteBuf in, Consumer<DnsRecord> visit) throws Exception {
        for (int left = in.getUnsignedShort(6) + in.getUnsignedShort(8) + in.getUnsignedShort(10); left > 0; left--) {
            DnsRecord record = Objects.requireNonNull(DnsRecordDecoder.DEFAULT.decodeRecord(in));
            try {
                visit.accept(record);
            } finally {
                ReferenceCountUtil.release(record);
            }
        }
    }
}
