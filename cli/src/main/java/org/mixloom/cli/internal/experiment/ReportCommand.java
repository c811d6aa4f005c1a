package org.mixloom.cli.internal.experiment;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.mixloom.cli.internal.common.BaseCommand;
import org.mixloom.core.internal.settings.SettingsException;
import org.mixloom.loadgen.internal.chart.Size;
import org.mixloom.loadgen.internal.folder.Manifest;
import org.mixloom.loadgen.internal.folder.Merge;
import org.mixloom.loadgen.internal.folder.RunFolder;
import org.mixloom.loadgen.internal.report.Report;
import org.mixloom.loadgen.internal.results.Results;
import org.mixloom.loadgen.internal.results.Shards;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code mixloom report}. */
@Command(
        name = "report",
        description = "Redraw a run's report, join the shards of a sweep, or merge several generators' results.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ReportCommand extends BaseCommand implements Callable<Integer> {
    @Parameters(paramLabel = "DIR", arity = "1..*", description = "Folders that mixloom run wrote.")
    private List<Path> dirs;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where several folders are joined or merged. Default: merged.")
    private Optional<Path> out;

    @Option(
            names = "--width",
            paramLabel = "LENGTH",
            description = "Save the plots this wide, such as 85mm or 3.3in, with text of 8 points.")
    private Optional<String> width;

    @Option(names = "--height", paramLabel = "LENGTH", description = "And this high. Default: in proportion.")
    private Optional<String> height;

    @Option(names = "--no-title", description = "Save the plots without their titles.")
    private boolean noTitle;

    @Option(names = "--pdf", description = "Save the plots as PDF too.")
    private boolean pdf;

    @Override
    public Integer call() throws IOException {
        Size size = size();
        Path dir = dirs.get(0);
        int status = ExitCode.OK;
        if ((dirs.size() > 1 || out.isPresent()) && dirs.stream().anyMatch(Shards::isShard)) {
            dir = out.orElse(Path.of("merged"));
            Results joined = Shards.join(dirs, dir);
            if (!joined.complete() || joined.notes().contains(RunFolder.MIXED)) {
                joined.warnings().forEach(this::warn);
                status = ExitCode.SOFTWARE;
            }
        } else if (dirs.size() > 1) {
            dir = out.orElse(Path.of("merged"));
            Merge.write(dirs, dir);
        } else if (out.isPresent()) {
            throw new SettingsException("--out is for merging; one folder is redrawn in place");
        } else if (Manifest.read(dir).isPresent() && !Files.exists(dir.resolve(RunFolder.RESULTS))) {
            throw new SettingsException(
                    dir + " holds a sweep that is still running, or was killed. Its own command resumes it.");
        }
        List<String> problems = Report.write(dir, noTitle ? size.untitled() : size, pdf);
        out().println(dir.resolve(Report.FILE));
        if (!problems.isEmpty() && status == ExitCode.OK) {
            throw new SettingsException(problems);
        }
        return status;
    }

    private Size size() {
        if (height.isPresent() && width.isEmpty()) {
            throw new SettingsException("--height needs --width");
        }
        return width.map(across -> Size.ofPaper(
                        Size.points("--width", across),
                        height.map(down -> Size.points("--height", down)).orElse(0.0)))
                .orElse(Size.SCREEN);
    }
}
