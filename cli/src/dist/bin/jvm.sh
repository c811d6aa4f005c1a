# Read by both launchers, with the command's arguments. Sets $java, its $options and the locale.
# shellcheck shell=sh disable=SC2034

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null || fail "cannot find $java. Install Java 17 or newer, or point JAVA_HOME at it."
# Unlike -version, this starts no JVM.
release=$("$java" -fullversion 2>&1) || :
found=$(printf '%s\n' "$release" | sed -n 's/.* full version "\([^"]*\)".*/\1/p')
case $found in
    [1-9][!0-9]* | 1[0-6][!0-9]*)
        fail "$java is Java $found. Install Java 17 or newer, or point JAVA_HOME at it."
        ;;
esac

# Java decodes arguments and paths by the locale, and under cron or in a container that is often plain ASCII. So is one
# that is not installed, of which locale complains. If neither of these exists, Mixloom refuses a garbled argument.
case $(locale charmap 2>&1) in
    ANSI_X3.4-1968 | US-ASCII | *' '* | '')
        LC_ALL=C.UTF-8
        [ "$(LC_ALL=en_US.UTF-8 locale charmap 2>&1)" != UTF-8 ] || LC_ALL=en_US.UTF-8
        export LC_ALL
        ;;
esac 2>/dev/null

options="${JAVA_OPTS:-} ${MIXLOOM_JAVA_OPTS:-}"
all="$options ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}"
case ${1:-} in
    demo | mix | client | infoservice)
        # A node uses its cells' arrays again, so little survives a collection.
        heap='-Xms26m -XX:NewSize=10m -XX:SurvivorRatio=3 -XX:NewRatio=4 -XX:MinHeapFreeRatio=20'
        # Otherwise glibc keeps what the JIT compiler has freed, in up to eight arenas for each core.
        export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)}"
        export MALLOC_MMAP_THRESHOLD_="${MALLOC_MMAP_THRESHOLD_:-131072}"
        # A JVM that lacks this option would not start.
        if getconf GNU_LIBC_VERSION >/dev/null 2>&1; then
            case $release in
                openjdk*\"17.0.1[5-9]* | openjdk*\"17.0.[2-9][0-9]* | openjdk*\"2[5-9]*)
                    options="-XX:TrimNativeHeapInterval=5000 $options"
                    ;;
            esac
        fi
        ;;
    *) heap='-Xms56m -XX:NewSize=32m' ;;
esac
# The JVM refuses two collectors.
case $all in
    *-XX:+Use*GC*) ;;
    *) options="-XX:+UseSerialGC $heap $options" ;;
esac
# The JVM's own limit, a quarter of the memory, leaves a small host's node too little for its queues.
case $all in
    *MaxRAM*) ;;
    *) options="-XX:MaxRAMPercentage=50 $options" ;;
esac
# A node is at full speed sooner with less inlining, which halves the compiler's work. A long experiment gains from all of it.
[ "${1:-}" = run ] || options="-XX:FreqInlineSize=100 -XX:InlineSmallCode=1000 $options"
# That limit alone would halve the speed of BLAKE2b, which is most of the work on a large Sphinx packet.
options="-XX:CompileCommand=quiet -XX:CompileCommand=inline,org.bouncycastle.crypto.digests.Blake2bDigest::G $options"
# A simulation touches fresh memory all the time, and large pages make that cheaper. Only Linux has this option.
if [ "${1:-}" = run ] && grep -qs '\[madvise\]' /sys/kernel/mm/transparent_hugepage/enabled; then
    options="-XX:+UseTransparentHugePages $options"
fi
