package org.mixloom.simulation.internal.link;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.mixloom.api.Direction;
import org.mixloom.api.InvalidSettingException;
import org.mixloom.api.Setting;
import org.mixloom.core.internal.settings.Inline;
import org.mixloom.core.internal.settings.Key;

/** A model, and the links that follow it. Of several rules that fit a link, the last counts. */
public record LinkRule(
        @Setting(
                min = "0",
                max = "9",
                doc =
                        "0 for the clients' links, n for those after the nth mix. On free routes all links between mixes are 1. Default: all.")
        Optional<Integer> hop,

        @Setting(doc = "The direction: request or reply. Default: both, each with a queue of its own.")
        Optional<Direction> direction,

        @Setting(doc = "Only the links of the clients in these groups.")
        List<String> groups,

        @Setting(value = "false", doc = "All these links pass one bottleneck, and share its bandwidth and queue.")
        boolean shared,

        @Inline LinkModel model) {

    public LinkRule {
        groups = List.copyOf(groups);
        if (!groups.isEmpty() && hop.orElse(0) != 0) {
            throw new InvalidSettingException("groups", "applies to the clients' links only, which are hop 0");
        }
    }

    /** The rule that gives every link this model. */
    public static LinkRule everywhere(LinkModel model) {
        return new LinkRule(Optional.empty(), Optional.empty(), List.of(), false, model);
    }

    /** The same rule, with a delay of no less than this. */
    public LinkRule takingAtLeast(Duration least) {
        List<Object> values = Key.of(LinkModel.class).stream()
                .map(key -> key.name().equals("delay")
                        ? Collections.max(List.of(least, model.delay()))
                        : key.valueIn(model))
                .toList();
        return new LinkRule(hop, direction, groups, shared, Key.construct(LinkModel.class, values));
    }

    /** Whether it covers this direction of the links at that place. */
    public boolean fits(Place place, Direction way) {
        return hop.orElse(place.hop()) == place.hop()
                && direction.orElse(way) == way
                && (groups.isEmpty() || (place.hop() == 0 && groups.contains(place.group())));
    }
}
