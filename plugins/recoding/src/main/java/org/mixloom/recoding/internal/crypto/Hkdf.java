package org.mixloom.recoding.internal.crypto;

import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.bouncycastle.crypto.ExtendedDigest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;

/** Bouncy Castle's HKDF (RFC 5869) on the JDK's SHA-256, which uses the processor's instructions. For one thread. */
public final class Hkdf {
    private final HKDFBytesGenerator generator = new HKDFBytesGenerator(new JdkSha256());

    /** Extracts and expands. */
    public byte[] derive(byte[] salt, byte[] secret, byte[] info, int length) {
        return generate(new HKDFParameters(secret, salt, info), length);
    }

    byte[] extract(byte[] salt, byte[] secret) {
        return generator.extractPRK(salt, secret);
    }

    byte[] expand(byte[] extracted, byte[] info, int length) {
        return generate(HKDFParameters.skipExtractParameters(extracted, info), length);
    }

    private byte[] generate(HKDFParameters parameters, int length) {
        byte[] output = new byte[length];
        generator.init(parameters);
        generator.generateBytes(output, 0, length);
        return output;
    }

    private static final class JdkSha256 implements ExtendedDigest {
        private final MessageDigest digest;

        JdkSha256() {
            try {
                digest = MessageDigest.getInstance("SHA-256");
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("the JDK lacks SHA-256", e);
            }
        }

        @Override
        public String getAlgorithmName() {
            return digest.getAlgorithm();
        }

        @Override
        public int getDigestSize() {
            return 32;
        }

        @Override
        public int getByteLength() {
            return 64;
        }

        @Override
        public void update(byte in) {
            digest.update(in);
        }

        @Override
        public void update(byte[] in, int offset, int length) {
            digest.update(in, offset, length);
        }

        @Override
        public int doFinal(byte[] out, int offset) {
            try {
                return digest.digest(out, offset, getDigestSize());
            } catch (DigestException e) {
                throw new IllegalArgumentException(e);
            }
        }

        @Override
        public void reset() {
            digest.reset();
        }
    }
}
