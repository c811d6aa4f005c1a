package org.mixloom.api;

import java.util.List;
import java.util.Optional;

/**
 * What the directory says of a mix to layers above the first.
 *
 * @param operator who runs it, if the directory records that; no route holds two mixes of one operator
 */
public record MixInfo(GlobalId id, Optional<String> operator, List<Service> services) {
    /**
     * Something that a mix offers on a service port.
     *
     * @param terms conditions that the service's clients understand, such as the rules of an exit policy
     */
    public record Service(String name, int port, List<String> terms) {
        /** Copies the list. */
        public Service {
            terms = List.copyOf(terms);
        }
    }

    /** Copies the list. */
    public MixInfo {
        services = List.copyOf(services);
    }

    /** The service of that name, if the mix offers it. */
    public Optional<Service> service(String name) {
        return services.stream().filter(service -> service.name().equals(name)).findFirst();
    }

    /** Whether the two may be on one route: they are different mixes, and not known to share an operator. */
    public boolean independentOf(MixInfo other) {
        return !id.equals(other.id) && (operator.isEmpty() || !operator.equals(other.operator));
    }
}
