package org.mixloom.api;

/**
 * The factory of one plug-in. Implement one of the sub-interfaces that {@link Kind} lists, give the class a public
 * constructor without arguments, and name it in {@code META-INF/services/org.mixloom.api.Plugin}.
 *
 * <p>A factory has no state: one instance serves every node in a JVM, from any thread.
 *
 * @param <S> its settings, a public record whose components carry {@link Setting}
 */
public interface Plugin<S extends Record> {
    /** Its name, version and settings type. */
    PluginInfo<S> info();

    /** What it offers and needs with these settings. The matcher refuses compositions that do not fit. */
    Traits traits(S settings);
}
