package org.mixloom.loadgen.internal.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.mixloom.api.GlobalId;
import org.mixloom.core.internal.directory.DirectoryFeed;
import org.mixloom.core.internal.settings.NetworkSettings;
import org.mixloom.core.internal.settings.NodeSettings;
import org.mixloom.loadgen.internal.experiment.Experiment;

/** Networks whose mixes are in other processes. The command line knows how to start and reach them. */
public interface Deployments {
    /** A running network, as a client sees it. */
    interface Deployment extends AutoCloseable {
        NetworkSettings network();

        DirectoryFeed directory();

        /** The file of a client that may enter it. */
        NodeSettings client();

        /** The admitted mixes, in the operator's order. */
        List<GlobalId> mixes();

        @Override
        void close();
    }

    /** Starts a process for each node on loopback, with a sink in each mix, and returns once they serve. */
    Deployment start(NetworkSettings network, Experiment.Node node) throws IOException;

    /** Fetches the directory of the network that a client's node file names. */
    Deployment join(Path clientFile) throws IOException;
}
