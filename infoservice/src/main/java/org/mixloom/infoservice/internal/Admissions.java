package org.mixloom.infoservice.internal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.UnaryOperator;
import org.mixloom.api.GlobalId;

/** What {@code admit} and {@code revoke} have done at one service, in order. A running service only reads it. */
public final class Admissions {
    /**
     * One decision of the operator.
     *
     * @param operator empty if it is not recorded
     * @param position the mix's place on a route, from 1, or 0 for any
     */
    public record Decision(boolean admits, GlobalId mix, String operator, int position) {
        public static Decision revoking(GlobalId mix) {
            return new Decision(false, mix, "", 0);
        }
    }

    private record Stored(List<Decision> decisions) {}

    private final Path dataDir;
    private final StateFile<Stored> file;

    public Admissions(Path dataDir) {
        this.dataDir = dataDir;
        this.file = new StateFile<>(dataDir.resolve("admissions.json"), Stored.class);
    }

    public List<Decision> read() throws IOException {
        return file.read().map(Stored::decisions).orElse(List.of());
    }

    /** Replaces the decisions with what the change makes of them. Another process that does the same waits its turn. */
    public void update(UnaryOperator<List<Decision>> change) throws IOException {
        String owner = Files.getOwner(dataDir).getName();
        if ("root".equals(System.getProperty("user.name")) && !owner.equals("root")) {
            throw new IOException("run this as " + owner + ", who could not read a file that root wrote in " + dataDir);
        }
        try (var lock = FileChannel.open(
                dataDir.resolve("admissions.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            file.write(new Stored(change.apply(read())));
        }
    }
}
