package org.mixloom.cli.internal;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mixloom.api.Kind;

/** The rules between modules, and those that let one plug-in run both deployed and in virtual time. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ArchitectureTest {
    // Not static, since it would fill much of the heap for all later tests.
    private final JavaClasses project = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("org.mixloom");

    private static final String[] RUN_IN_VIRTUAL_TIME = {
        "org.mixloom.api.support..",
        "org.mixloom.recoding..",
        "org.mixloom.strategy..",
        "org.mixloom.congestion..",
        "org.mixloom.service..",
        "org.mixloom.load..",
        "org.mixloom.measure..",
        "org.mixloom.adversary.."
    };

    private static final Pattern OF_ITS_OWN = Pattern.compile(String.join(
            "|",
            "java\\.lang\\.(Thread|ThreadLocal)\\..*",
            "java\\.lang\\.Object\\.(wait|notify|notifyAll)",
            "java\\.util\\.(concurrent\\..*|Timer\\..*)",
            "java\\.(net|nio\\.channels)\\..*",
            "java\\.lang\\.System\\.(nanoTime|currentTimeMillis)",
            "java\\.time\\.(\\w+\\.now|Clock\\..*)",
            "java\\.lang\\.(Strict)?Math\\.random",
            "java\\.util\\.(Random|SplittableRandom)\\.<init>",
            "java\\.util\\.random\\.RandomGenerator\\.(of|getDefault)",
            "java\\.util\\.UUID\\.randomUUID",
            "java\\.security\\.SecureRandom\\.(<init>|getInstance.*)"));

    private static final ArchRule OWNS_NOTHING = noClasses()
            .should()
            .accessTargetWhere(describe(
                    "it is a thread, lock, socket, clock or generator",
                    (JavaAccess<?> access) -> OF_ITS_OWN
                                    .matcher(access.getTargetOwner().getName() + "." + access.getName())
                                    .matches()
                            || access.getTarget()
                                    .getFullName()
                                    .equals("java.util.Collections.shuffle(java.util.List)")));

    @Test
    void plugInsThatRunInVirtualTimeOwnNoThreadLockSocketClockOrGenerator() {
        JavaClasses plugIns = project.that(JavaClass.Predicates.resideInAnyPackage(RUN_IN_VIRTUAL_TIME));
        OWNS_NOTHING.check(plugIns);
        noMethods().should().haveModifier(JavaModifier.SYNCHRONIZED).check(plugIns);
    }

    @Test
    void thatRuleCatchesAClassThatReadsTheClock() {
        class Impatient {
            @Override
            public String toString() {
                return Instant.now().toString();
            }
        }
        assertThat(OWNS_NOTHING
                        .evaluate(new ClassFileImporter().importClasses(Impatient.class))
                        .hasViolation())
                .isTrue();
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage("org.mixloom.api..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("org.mixloom.api..", "java..", "org.jspecify..")
                .check(project);
    }

    @ParameterizedTest
    @CsvSource({
        "transport, api",
        "recoding, api",
        "strategy, api",
        "proxy, api",
        "core, api",
        "simulation, api core",
        "directory, api core",
        "node, api core directory service",
        "infoservice, api core directory node",
        "congestion, api",
        "service, api",
        "load, api",
        "measure, api",
        "adversary, api",
        "loadgen, api core simulation directory node infoservice service"
    })
    void aModuleSeesOnlyThoseBelowIt(String module, String below) {
        var allowed = new HashSet<>(List.of(below.split(" ")));
        allowed.add(module);
        noClasses()
                .that()
                .resideInAPackage("org.mixloom." + module + "..")
                .should()
                .dependOnClassesThat(describe(
                        "belong to another module",
                        type -> type.getPackageName().startsWith("org.mixloom.")
                                && !allowed.contains(type.getPackageName().split("\\.")[2])))
                .check(project);
    }

    @Test
    void onlyTheApiTheTestkitAndEmbeddingArePublic() {
        classes()
                .that()
                .resideOutsideOfPackages("org.mixloom.api..", "org.mixloom.testkit..", "org.mixloom.embed")
                .should()
                .resideInAPackage("..internal..")
                .check(project);
    }

    /** {@code Kind} names the interface of every kind of plug-in, and those name the API's root package. */
    @Test
    void noPackageIsInACycleExceptThroughKind() {
        slices().matching("org.mixloom.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(equivalentTo(Kind.class), alwaysTrue())
                .check(project);
    }

    @Test
    void noPackageHasMoreThan25Files() {
        Map<String, Long> files = project.stream()
                .filter(JavaClass::isTopLevelClass)
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));
        assertThat(files).allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(25));
    }

    @Test
    void noStaticFieldChanges() {
        fields().that()
                .areStatic()
                .and()
                .doNotHaveModifier(JavaModifier.SYNTHETIC)
                .should()
                .beFinal()
                .check(project);
    }
}
