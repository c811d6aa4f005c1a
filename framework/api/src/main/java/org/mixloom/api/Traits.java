package org.mixloom.api;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a plug-in offers, and what it needs from the plug-ins beside it. */
public record Traits(Set<Capability> capabilities, List<Requirement> requirements, List<Counterpart> counterparts) {
    /**
     * Every chosen plug-in of this kind must have this capability.
     *
     * @param reason why, worded to follow "because": "its counters must stay in step"
     */
    public record Requirement(Kind kind, Capability capability, String reason) {}

    /**
     * Every chosen plug-in of this kind must be one of those named.
     *
     * @param reason why, worded to follow "because"
     */
    public record Counterpart(Kind kind, List<String> names, String reason) {
        /** Copies the list. */
        public Counterpart {
            names = List.copyOf(names);
        }
    }

    /** Copies the collections. */
    public Traits {
        var ordered = EnumSet.noneOf(Capability.class);
        ordered.addAll(capabilities);
        capabilities = Collections.unmodifiableSet(ordered);
        requirements = List.copyOf(requirements);
        counterparts = List.copyOf(counterparts);
    }

    /** These capabilities, and no needs. */
    public static Traits of(Capability... capabilities) {
        return new Traits(Set.copyOf(Arrays.asList(capabilities)), List.of(), List.of());
    }

    /** Whether the plug-in has the capability. */
    public boolean has(Capability capability) {
        return capabilities.contains(capability);
    }

    /** A copy with one more capability. */
    public Traits with(Capability capability) {
        var more = EnumSet.of(capability);
        more.addAll(capabilities);
        return new Traits(more, requirements, counterparts);
    }

    /** A copy with one more {@link Requirement}. */
    public Traits requires(Kind kind, Capability capability, String reason) {
        var more = new ArrayList<>(requirements);
        more.add(new Requirement(kind, capability, reason));
        return new Traits(capabilities, more, counterparts);
    }

    /** A copy with one more {@link Counterpart}. */
    public Traits worksOnlyWith(Kind kind, List<String> names, String reason) {
        var more = new ArrayList<>(counterparts);
        more.add(new Counterpart(kind, names, reason));
        return new Traits(capabilities, requirements, more);
    }
}
