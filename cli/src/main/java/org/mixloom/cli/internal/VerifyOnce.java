package org.mixloom.cli.internal;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;

/**
 * Run by the launcher after a build: checks every entry of a signed library against its signature, and keeps a copy
 * without the signature. The JVM would repeat that check at every start, and archives no class of a signed jar. It never
 * asks who signed, so repeating the check stops nobody who can write to the jar.
 */
public final class VerifyOnce {
    private VerifyOnce() {}

    /** Takes the paths of jars. None may be used as a JCE provider, which some JDKs accept only with its signature. */
    public static void main(String[] args) throws IOException {
        for (String jar : args) {
            replace(Path.of(jar));
        }
    }

    /** Throws a {@link SecurityException}, and leaves the jar as it is, if an entry has been changed. */
    static void replace(Path jar) throws IOException {
        Path copy = jar.resolveSibling(jar.getFileName() + ".new");
        try (var signed = new JarFile(jar.toFile(), true);
                var out = new JarOutputStream(
                        new BufferedOutputStream(Files.newOutputStream(copy)), withoutDigests(signed.getManifest()))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (var entry : Collections.list(signed.entries())) {
                if (!entry.getName().matches("META-INF/(MANIFEST\\.MF|[^/]+\\.(SF|DSA|RSA|EC))")) {
                    out.putNextEntry(new ZipEntry(entry.getName()));
                    try (var verified = signed.getInputStream(entry)) {
                        verified.transferTo(out);
                    }
                }
            }
        }
        Files.move(copy, jar, StandardCopyOption.REPLACE_EXISTING);
    }

    private static Manifest withoutDigests(Manifest signed) {
        var manifest = new Manifest();
        manifest.getMainAttributes().putAll(signed.getMainAttributes());
        return manifest;
    }
}
