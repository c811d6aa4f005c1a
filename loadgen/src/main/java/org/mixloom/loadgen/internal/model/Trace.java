package org.mixloom.loadgen.internal.model;

import java.nio.file.Path;
import java.util.List;
import org.mixloom.api.Capability;
import org.mixloom.api.InvalidSettingException;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Setting;
import org.mixloom.api.Traits;
import org.mixloom.api.load.Load;
import org.mixloom.api.load.LoadContext;
import org.mixloom.api.load.LoadPlugin;
import org.mixloom.api.load.Workload;

/** Replays recorded traffic. */
public final class Trace implements LoadPlugin<Trace.Settings> {
    /** The keys beside {@code plugin = trace}. */
    public record Settings(
            @Setting(doc = "A CSV file in UTF-8 with the columns time (seconds), client, size and reply size.")
            Path file,

            @Setting(value = ",", doc = "What stands between its columns, such as \";\" or \"\\t\".")
            String separator,

            @Setting(
                    value = "true",
                    doc = "The sink answers with each row's reply size. Otherwise that column is left unused.")
            boolean replies) {
        public Settings {
            if (separator.isEmpty() || separator.matches("(?s).*[\"\r\n].*")) {
                throw new InvalidSettingException("separator", "must not be empty, or hold a quote or a line break");
            }
        }
    }

    @Override
    public PluginInfo<Settings> info() {
        return new PluginInfo<>(
                "trace", "1", "Replays a CSV file of time, client, size and reply size.", Settings.class);
    }

    @Override
    public Traits traits(Settings settings) {
        return settings.replies() ? Traits.of(Capability.DUPLEX) : Traits.of();
    }

    @Override
    public Workload prepare(Settings settings) {
        List<List<TraceFile.Row>> clients = TraceFile.read(settings.file(), settings.separator());
        return new Workload() {
            @Override
            public Load start(LoadContext context) {
                if (context.client() >= clients.size()) {
                    return new Load() {};
                }
                var replay = new Replay(context, clients.get(context.client()), settings.replies());
                return new Timetable(context, replay.gap(), replay::gap, replay::send);
            }

            @Override
            public int clients() {
                return clients.size();
            }
        };
    }

    private static final class Replay {
        private final LoadContext context;
        private final List<TraceFile.Row> rows;
        private final boolean replies;
        private int next;

        Replay(LoadContext context, List<TraceFile.Row> rows, boolean replies) {
            this.context = context;
            this.rows = rows;
            this.replies = replies;
        }

        double gap() {
            return next == rows.size()
                    ? Double.POSITIVE_INFINITY
                    : (double) (rows.get(next).nanos()
                            - (next == 0 ? 0 : rows.get(next - 1).nanos()));
        }

        void send(long due) {
            TraceFile.Row row = rows.get(next++);
            context.send(row.size(), replies ? row.replySize() : 0, due);
        }
    }
}
