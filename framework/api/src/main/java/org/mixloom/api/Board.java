package org.mixloom.api;

import java.util.List;
import java.util.function.Consumer;

/**
 * The public board of the information service, where mixes leave signed posts for each other and for clients.
 *
 * <p>Use it as its {@link Context} is used; neither method blocks. Everyone can read a post, and a dishonest mix can
 * post anything, so check a body before acting on it.
 */
public interface Board {
    /** The largest body of a post. */
    int MAX_BODY_BYTES = 16 * 1024;

    /** A post whose signature has been checked. */
    record Post(GlobalId author, String topic, Bytes body) {}

    /**
     * Publishes in the background, replacing this mix's earlier post on the topic.
     *
     * @param topic up to 64 lower-case letters, digits and hyphens
     * @param body up to {@link #MAX_BODY_BYTES}
     * @throws IllegalStateException on a client, which has no identity to sign with
     */
    void post(String topic, Bytes body);

    /** Fetches the posts on a topic. The callback runs like a timer, with no posts if no service could be reached. */
    void read(String topic, Consumer<List<Post>> then);
}
