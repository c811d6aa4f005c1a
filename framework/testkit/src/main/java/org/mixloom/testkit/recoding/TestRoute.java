package org.mixloom.testkit.recoding;

import java.nio.ByteBuffer;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.mixloom.api.GlobalId;
import org.mixloom.api.Hop;
import org.mixloom.api.HopHeader;
import org.mixloom.api.recoding.Recoding;

/** A row of {@link TestMix}es that run one scheme, with all randomness from one seed. */
public final class TestRoute<K> {
    private final Recoding<K> scheme;
    private final List<Recoding.Keys<K>> keys;
    private final SecureRandom random;
    private final List<TestMix<K>> mixes = new ArrayList<>();

    private TestRoute(Recoding<K> scheme, List<Recoding.Keys<K>> keys, SecureRandom random) {
        this.scheme = scheme;
        this.keys = keys;
        this.random = random;
        List<GlobalId> ids = keys.stream().map(key -> GlobalId.random(random)).toList();
        for (int position = 0; position < keys.size(); position++) {
            mixes.add(new TestMix<>(scheme, ids, position, keys.get(position), random));
        }
    }

    /** Creates as many mixes as the scheme was created for, each with keys of its own. */
    public static <K> TestRoute<K> of(Recoding<K> scheme, int hops, long seed) {
        SecureRandom random = seeded(seed);
        return new TestRoute<>(
                scheme,
                IntStream.range(0, hops)
                        .mapToObj(i -> scheme.generateKeys(random))
                        .toList(),
                random);
    }

    /** A generator whose output depends on the seed alone. */
    public static SecureRandom seeded(long seed) {
        try {
            var random = SecureRandom.getInstance("SHA1PRNG");
            random.setSeed(ByteBuffer.allocate(Long.BYTES).putLong(seed).array());
            return random;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("the JDK lacks SHA1PRNG", e);
        }
    }

    /**
     * New mixes with the first keys of these, which spares slow key generation.
     *
     * @param other a scheme with the same kind of keys, for no more hops than this route has
     */
    @SuppressWarnings("unchecked")
    public TestRoute<K> reusingKeys(Recoding<?> other, int hops, long seed) {
        return new TestRoute<>((Recoding<K>) other, keys.subList(0, hops), seeded(seed));
    }

    /** The scheme that the mixes run. */
    public Recoding<K> scheme() {
        return scheme;
    }

    /** The generator of the mixes and their clients. */
    public SecureRandom random() {
        return random;
    }

    /** The number of mixes. */
    public int length() {
        return mixes.size();
    }

    /** The mix at that position. */
    public TestMix<K> mix(int position) {
        return mixes.get(position);
    }

    /** The route as a sender sees it, without headers. */
    public List<Hop> hops() {
        return mixes.stream().map(mix -> mix.hop(HopHeader.NONE)).toList();
    }

    /** A random payload of the scheme's size. */
    public byte[] payload() {
        byte[] payload = new byte[scheme.payloadSize()];
        random.nextBytes(payload);
        return payload;
    }
}
