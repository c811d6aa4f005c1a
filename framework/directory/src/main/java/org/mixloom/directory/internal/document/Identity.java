package org.mixloom.directory.internal.document;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.mixloom.api.Bytes;
import org.mixloom.api.GlobalId;

/** The long-term Ed25519 key of a mix or an information service, or a key that it has certified to sign in its name. */
public final class Identity {
    /** The name of its file in a node's data folder. */
    public static final String FILE = "identity.json";

    /** The name of the file with a certified key. */
    public static final String SIGNING_FILE = "signing-key.json";

    private record Certified(Stored key, Signed certificate) {}

    private record Stored(Bytes secretKey) {
        Stored {
            if (secretKey.length() != Ed25519.SECRET_KEY_SIZE) {
                throw new IllegalArgumentException("not an Ed25519 key");
            }
        }
    }

    private final byte[] secretKey;
    private final byte[] publicKey = new byte[Ed25519.PUBLIC_KEY_SIZE];

    private final List<Signed> certificates;
    private final Instant expires;

    private Identity(byte[] secretKey) {
        this(secretKey, List.of(), Instant.MAX);
    }

    private Identity(byte[] secretKey, List<Signed> certificates, Instant expires) {
        this.certificates = certificates;
        this.expires = expires;
        this.secretKey = secretKey;
        Ed25519.generatePublicKey(secretKey, 0, publicKey, 0);
    }

    /** Makes a new identity in a data folder that has none. */
    public static Identity create(Path dataDir) throws IOException {
        Path path = dataDir.resolve(FILE);
        if (Files.exists(path)) {
            throw new IOException(path + " exists, and a key is never overwritten");
        }
        byte[] secretKey = newSecretKey();
        new StateFile<>(path, Stored.class).write(new Stored(Bytes.of(secretKey)));
        return new Identity(secretKey);
    }

    /** Reads the identity in a data folder. A missing one is an error: nobody would know a fresh one. */
    public static Identity load(Path dataDir) throws IOException {
        Path path = dataDir.resolve(FILE);
        Stored stored = new StateFile<>(path, Stored.class)
                .read()
                .orElseThrow(() -> new IOException(path + " is missing; it holds this node's key"));
        requirePrivate(path);
        return new Identity(stored.secretKey().toArray());
    }

    /** What an information service signs with: its certified key if it has one, expired or not, and else its own. */
    public static Identity loadSigner(Path dataDir) throws IOException {
        Path path = dataDir.resolve(SIGNING_FILE);
        Certified stored = certifiedIn(dataDir).read().orElse(null);
        if (stored == null) {
            return load(dataDir);
        }
        requirePrivate(path);
        if (Files.exists(dataDir.resolve(FILE))
                && !load(dataDir).publicKey().equals(stored.certificate().key())) {
            throw new IOException(
                    path + " was certified by another key than the one in " + FILE + "; remove the wrong one");
        }
        try {
            return new Identity(
                    stored.key().secretKey().toArray(),
                    List.of(stored.certificate()),
                    stored.certificate().open(Protocol.CERTIFICATE).expires());
        } catch (Refusal e) {
            throw certifiedIn(dataDir).damaged(e);
        }
    }

    /** Writes a new key that signs for this one, in place of an earlier one. */
    public void certifyInto(Path dataDir, Instant now, Instant until) throws IOException {
        var signing = new Identity(newSecretKey());
        certifiedIn(dataDir)
                .write(new Certified(
                        new Stored(Bytes.of(signing.secretKey)),
                        Signed.by(
                                this,
                                Protocol.CERTIFICATE,
                                new Protocol.Certificate(signing.publicKey(), now, until))));
    }

    private static StateFile<Certified> certifiedIn(Path dataDir) {
        return StateFile.deletable(dataDir.resolve(SIGNING_FILE), Certified.class, "mixloom certify must make another");
    }

    private static byte[] newSecretKey() {
        byte[] secretKey = new byte[Ed25519.SECRET_KEY_SIZE];
        Ed25519.generatePrivateKey(new SecureRandom(), secretKey);
        return secretKey;
    }

    private static void requirePrivate(Path path) throws IOException {
        if (StateFile.posix(path)
                && !PosixFilePermissions.toString(Files.getPosixFilePermissions(path))
                        .endsWith("------")) {
            throw new IOException(path + " is open to other users; give it mode 0600 (chmod 600)");
        }
    }

    public static GlobalId idOf(Bytes publicKey) {
        return GlobalId.read(ByteBuffer.wrap(sha256(publicKey.toArray())));
    }

    /** The long-term one, by which others know it. */
    public Bytes publicKey() {
        return certificates.isEmpty()
                ? Bytes.of(publicKey)
                : certificates.get(0).key();
    }

    /** Empty unless it is a certified key. */
    public List<Signed> certificates() {
        return certificates;
    }

    /** When its certificate ends, or {@link Instant#MAX}. */
    public Instant expires() {
        return expires;
    }

    public GlobalId id() {
        return idOf(publicKey());
    }

    public Bytes sign(byte[] message) {
        byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
        Ed25519.sign(secretKey, 0, message, 0, message.length, signature, 0);
        return Bytes.of(signature);
    }

    static boolean verify(Bytes publicKey, byte[] message, Bytes signature) {
        return publicKey.length() == Ed25519.PUBLIC_KEY_SIZE
                && signature.length() == Ed25519.SIGNATURE_SIZE
                && Ed25519.verify(signature.toArray(), 0, publicKey.toArray(), 0, message, 0, message.length);
    }

    public static byte[] sha256(byte[] data) {
        var digest = new SHA256Digest();
        byte[] hash = new byte[digest.getDigestSize()];
        digest.update(data, 0, data.length);
        digest.doFinal(hash, 0);
        return hash;
    }
}
