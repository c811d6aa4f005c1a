package org.mixloom.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the layers pass to each other. A message has one owner at a time: whoever is called with it owns it and its
 * payload, may change both, and gives them up by handing the message on.
 */
public final class Message {
    /** The part a message plays. A strategy treats all alike. Later versions may add types. */
    public enum Type {
        /** A cell of a channel, or a packet. */
        DATA,
        /** A cell that carries part of a channel's set-up. */
        SET_UP,
        /** The end of a channel. Only the framework makes these, and Layer 2 never sees one. */
        CLOSE
    }

    private final Type type;
    private final Direction direction;
    private final @Nullable User user;
    private byte[] payload;
    private HopHeader header = HopHeader.NONE;
    private List<Hop> route = List.of();
    private @Nullable GlobalId nextHop;
    private long stamp = Long.MIN_VALUE;
    private int link;

    /** Creates a message of a channel or, without a user, one that stands alone. It takes over the array. */
    public Message(Type type, Direction direction, @Nullable User user, byte[] payload) {
        this.type = type;
        this.direction = direction;
        this.user = user;
        this.payload = payload;
    }

    /** A message that belongs to no channel. It takes over the array. */
    public static Message packet(byte[] payload) {
        return new Message(Type.DATA, Direction.REQUEST, null, payload);
    }

    /** The part it plays. */
    public Type type() {
        return type;
    }

    /** Which way it travels. */
    public Direction direction() {
        return direction;
    }

    /** The user whose channel it belongs to, or null for a packet. */
    public @Nullable User user() {
        return user;
    }

    /** The bytes as the last layer left them; not a copy. */
    public byte[] payload() {
        return payload;
    }

    /** Replaces the bytes, as recoding does, and takes over the array. */
    public void setPayload(byte[] payload) {
        this.payload = payload;
    }

    /** At a mix, after Layer 2: what the sender told this hop. */
    public HopHeader header() {
        return header;
    }

    /** Called by Layer 2 with the header that it decrypted. */
    public void setHeader(HopHeader header) {
        this.header = header;
    }

    /** At the sender, before Layer 2: the mixes to pass, each with its header. Empty everywhere else. */
    public List<Hop> route() {
        return route;
    }

    /** Sets the mixes to pass. */
    public void setRoute(List<Hop> route) {
        this.route = route;
    }

    /** Where a packet goes next, or null if it ends at this mix. A cell follows its channel and has none. */
    public @Nullable GlobalId nextHop() {
        return nextHop;
    }

    /** Called by Layer 2, or by a strategy if the scheme has {@link Capability#ADAPTIVE_ROUTING}. */
    public void setNextHop(@Nullable GlobalId nextHop) {
        this.nextHop = nextHop;
    }

    /** The time that an experiment noted when the message came to this mix, or else {@link Long#MIN_VALUE}. */
    public long stamp() {
        return stamp;
    }

    /** For the framework's measurements. Plug-ins leave it alone, and it never leaves the node. */
    public void setStamp(long stamp) {
        this.stamp = stamp;
    }

    /** For the framework, which shares a full pool out by the links on which packets came. Plug-ins must not rely on it. */
    public int link() {
        return link;
    }

    /** For the framework. Plug-ins leave it alone, and it never leaves the node. */
    public void setLink(int link) {
        this.link = link;
    }
}
