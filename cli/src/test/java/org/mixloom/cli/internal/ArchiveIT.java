package org.mixloom.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mixloom.api.Kind;
import org.mixloom.cli.internal.plugin.PluginProject;

/** What someone does who has only the archive, in folders with spaces. It runs after the archive has been packaged. */
class ArchiveIT {
    @TempDir
    static Path dir;

    private static Path home;
    private static Path projects;

    @BeforeAll
    static void unpackGenerateAndBuild() throws Exception {
        Path archive = Path.of(System.getProperty("archive"));
        Path tools = Files.createDirectory(dir.resolve("my tools"));
        run(tools, "tar", "-xzf", archive);
        home = tools.resolve(archive.getFileName().toString().replace(".tar.gz", ""));
        projects = Files.createDirectory(dir.resolve("my projects"));

        Path link = Files.createSymbolicLink(dir.resolve("link"), dir.relativize(home.resolve("bin/mixloom")));
        assertThat(run(projects, link, "new-plugin", "strategy", "coin-toss", "coin-toss"))
                .contains("mvn package");
        Files.writeString(
                projects.resolve("coin-toss/src/main/java/org/example/CoinToss.java"),
                Manual.block("guide/tutorial.md", "class CoinToss"));
        Files.writeString(projects.resolve("coin-toss/experiment.conf"), Manual.block("guide/tutorial.md", "sweep"));

        // Each is named like its kind, and so like a type that its code uses.
        var modules = new StringBuilder("<module>coin-toss</module>");
        for (Kind kind : PluginProject.KINDS) {
            String name = kind == Kind.PROXY ? "echo" : kind.label();
            new PluginProject(kind, name, home.resolve("repository")).write(projects.resolve(kind.label()));
            modules.append("<module>").append(kind.label()).append("</module>");
        }
        writeApplication();
        modules.append("<module>application</module>");
        Files.writeString(projects.resolve("pom.xml"), """
                <project><modelVersion>4.0.0</modelVersion><groupId>all</groupId><artifactId>all</artifactId>
                <version>1</version><packaging>pom</packaging><modules>%s</modules></project>
                """.formatted(modules));
        Path settings = Files.writeString(dir.resolve("settings.xml"), "<settings/>");
        String log = run(
                projects,
                Path.of(System.getProperty("maven.home"), "bin", "mvn"),
                "-B",
                "--offline",
                // The user's mirrors must neither hide the archive's repository nor disown what the cache got from
                // them.
                "-s",
                settings,
                "-gs",
                settings,
                "-Daether.enhancedLocalRepository.trackingFilename=none",
                "-Daether.offline.protocols=file",
                "-Dmaven.repo.local=" + cacheWithoutMixloom(),
                "-DforkCount=0",
                "-DfailIfNoTests",
                "--fail-at-end",
                "package");
        assertThat(log).doesNotContain("Tests run: 0", "[WARNING] The POM");
    }

    /** The manual's client, in a project whose only dependency is the node. */
    private static void writeApplication() throws Exception {
        Path project = projects.resolve("application");
        Path sources = Files.createDirectories(project.resolve("src/main/java"));
        run(project, "cp", "-R", home.resolve("repository"), ".");
        Files.writeString(sources.resolve("Fetch.java"), Manual.block("guide/embedding.md", "class Fetch"));
        Files.writeString(sources.resolve("Main.java"), """
                public class Main {
                    public static void main(String[] args) throws Exception {
                        var file = java.nio.file.Path.of(args[0]);
                        System.out.print(Fetch.fetch(file, args[1], Integer.parseInt(args[2])));
                    }
                }
                """);
        // The plug-ins are pinned to the versions that this build has downloaded.
        Files.writeString(
                project.resolve("pom.xml"), """
                <project><modelVersion>4.0.0</modelVersion><groupId>org.example</groupId>
                <artifactId>application</artifactId><version>1</version>
                <properties><maven.compiler.release>17</maven.compiler.release><skipTests>true</skipTests></properties>
                %s
                <build><plugins>
                <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
                <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
                <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin>
                <plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version></plugin>
                <plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
                <executions><execution><goals><goal>build-classpath</goal></goals>
                <configuration><outputFile>target/classpath</outputFile></configuration></execution></executions>
                </plugin></plugins></build></project>
                """.formatted(Manual.block("guide/embedding.md", "mixloom-node")));
    }

    /** Links to all that this build has downloaded. Mixloom can only come from the archive, and stays out of the real cache. */
    private static Path cacheWithoutMixloom() throws IOException {
        Path real = Path.of(System.getProperty("maven.repository"));
        Path cache = dir.resolve("cache");
        for (String level : List.of("", "org")) {
            Path folder = Files.createDirectories(cache.resolve(level));
            try (var entries = Files.list(real.resolve(level))) {
                for (Path entry : entries.toList()) {
                    if (!entry.getFileName().toString().matches("org|mixloom|example|\\..*")) {
                        Files.createSymbolicLink(folder.resolve(entry.getFileName()), entry);
                    }
                }
            }
        }
        return cache;
    }

    @Test
    void theArchiveHoldsTheManualCompletionSourcesAndJavadoc() throws Exception {
        assertThat(home.resolve("docs/guide/tutorial.md")).isNotEmptyFile();
        assertThat(home.resolve("config/networks/web.conf")).isNotEmptyFile();
        for (String artifact : List.of("api", "testkit", "node")) {
            assertThat(home.resolve("repository/org/mixloom/mixloom-" + artifact))
                    .isDirectoryRecursivelyContaining("glob:**-sources.jar")
                    .isDirectoryRecursivelyContaining("glob:**-javadoc.jar");
        }
        assertThat(
                        run(
                                home,
                                "bash",
                                "-c",
                                "source completion/mixloom.bash; COMP_WORDS=(mixloom new-p); COMP_LINE='mixloom new-p'; COMP_CWORD=1; _complete_mixloom; echo ${COMPREPLY[@]}"))
                .contains("new-plugin");
    }

    @Test
    void theArchiveNamesTheLicenceOfEveryLibraryAndCarriesTheirNotices() throws IOException {
        List<String> listed = Pattern.compile("(?m)\\([\\w.-]+:(\\S+):(\\S+)\\)$(?:\n    .*)*\n    Licence: \\S")
                .matcher(Files.readString(home.resolve("notices/LIBRARIES.txt")))
                .results()
                .map(library -> library.group(1) + "-" + library.group(2))
                .toList();
        try (var jars = Files.list(home.resolve("lib"))) {
            assertThat(jars.map(jar -> jar.getFileName().toString()).filter(jar -> !jar.startsWith("mixloom-")))
                    .isNotEmpty()
                    .allMatch(jar -> listed.stream().anyMatch(jar::startsWith));
        }
        assertThat(home.resolve("notices"))
                .isDirectoryRecursivelyContaining("glob:**/jackson-core*/META-INF/NOTICE")
                .isDirectoryRecursivelyContaining("glob:**/LICENSE.boringssl.txt");
    }

    @Test
    void aProjectThatDependsOnTheNodeAloneFetchesAPageAndPrintsNothingElse() throws Exception {
        Path project = projects.resolve("application");
        String classPath = Files.readString(project.resolve("target/classpath"));
        assertThat(classPath).contains("mixloom-node").doesNotContain("picocli", "logback", "loadgen", "simulation");
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("the page".getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
        server.start();
        try (var network = Networks.start("mixes = 3")) {
            network.stop("client");
            assertThat(run(
                            project,
                            Path.of(System.getProperty("java.home"), "bin", "java"),
                            "-XX:TieredStopAtLevel=1",
                            "--enable-native-access=ALL-UNNAMED",
                            "-cp",
                            "target/classes" + File.pathSeparator + classPath,
                            "Main",
                            network.file("client"),
                            "127.0.0.1",
                            server.getAddress().getPort()))
                    .startsWith("HTTP/1.1 200")
                    .endsWith("the page");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void theGeneratedStrategyIsShort() throws IOException {
        assertThat(Files.readAllLines(projects.resolve("strategy/src/main/java/org/example/MyStrategy.java")))
                .hasSizeLessThan(50);
    }

    @ParameterizedTest
    @CsvSource({
        "strategy, true",
        "coin-toss, true",
        "load, true",
        "adversary, true",
        "sender, false",
        "recoding, false",
        "congestion, false"
    })
    void itsExperimentRunsInASimulation(String project, boolean hasEntropy) throws IOException {
        Path out = projects.resolve(project).resolve("results");
        Outcome run = Outcome.of(
                "run",
                projects.resolve(project).resolve("experiment.conf").toString(),
                "--simulate",
                "--plugin-dir",
                jars(project),
                "--out",
                out.toString());
        assertThat(run.status()).as(run.err()).isZero();
        List<String> rows = Files.readAllLines(out.resolve("results.csv"));
        List<String> columns = List.of(rows.get(0).split(","));
        assertThat(rows.subList(1, rows.size())).isNotEmpty().allSatisfy(row -> {
            String[] cells = row.split(",", -1);
            assertThat(Double.parseDouble(cells[columns.indexOf(hasEntropy ? "entropy_mean_bits" : "throughput_mb_s")]))
                    .isPositive();
        });
        assertThat(out.resolve("report.html")).isNotEmptyFile();
    }

    @Test
    void theStrategySenderTransportAndProxyRunInOneDemo() throws Exception {
        int port = Loopback.freePorts(1);
        try (var demo = Background.here(
                "demo",
                "--socks-port=0",
                "--set=allow-insecure=true",
                "--plugin-dir",
                jars("strategy"),
                "--set=strategy.plugin=strategy",
                "--plugin-dir",
                jars("sender"),
                "--set=sender.plugin=sender",
                "--plugin-dir",
                jars("transport"),
                "--set=mix-link.plugin=transport",
                "--plugin-dir",
                jars("proxy"),
                "--set=echo.enabled=true",
                "--set=forward.ports=[{port = " + port + ", service = echo}]")) {
            assertThat(Loopback.echoesThrough(demo.socksAddress())).isTrue();
            try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                socket.getOutputStream().write(42);
                assertThat(socket.getInputStream().read()).isEqualTo(42);
            }
        }
    }

    @Test
    void theTutorialsCascadeRunsOnceChannelsKeepTheirOrder() throws Exception {
        String options = "--set=strategy.plugin=coin-toss";
        Outcome refused = Outcome.of("demo", "--socks-port=0", "--plugin-dir", jars("coin-toss"), options);
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("order");
        try (var demo = Background.here(
                "demo",
                "--socks-port=0",
                "--plugin-dir",
                jars("coin-toss"),
                options,
                "--set=keep-channel-order=true")) {
            assertThat(Loopback.echoesThrough(demo.socksAddress())).isTrue();
        }
    }

    private static String jars(String project) {
        return projects.resolve(project).resolve("target").toString();
    }

    private static String run(Path in, Object... command) throws Exception {
        Path log = Files.createTempFile(dir, "log", "");
        var builder = new ProcessBuilder(
                        Arrays.stream(command).map(Object::toString).toList())
                .directory(in.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("MAVEN_OPTS", String.join(" ", Jvm.QUICK_START));
        Process process = builder.start();
        try {
            int status = process.waitFor();
            String output = Files.readString(log);
            System.out.println(output);
            assertThat(status)
                    .withFailMessage("%s failed:%n%s", command[0], output)
                    .isZero();
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
