package org.mixloom.benchmarks.internal;

import org.mixloom.api.recoding.RefusedException;
import org.mixloom.recoding.internal.crypto.Providers;
import org.mixloom.recoding.internal.crypto.X25519;
import org.openjdk.jmh.annotations.Benchmark;

/** One multiplication, of which a Sphinx hop needs two. With {@code -t 2} it shows what a second core is worth. */
public class X25519Benchmark extends Timing {
    private final X25519 x25519 = Providers.x25519();
    private final byte[] scalar = new byte[X25519.BYTES];
    private byte[] point = x25519.publicKey(scalar);

    @Benchmark
    public byte[] multiply() throws RefusedException {
        point = x25519.multiply(scalar, point);
        return point;
    }
}
