package org.mixloom.proxy.internal.distant;

import org.mixloom.api.Setting;

/** What one channel may ask of a service. */
public record Limits(
        @Setting(
                doc = "The most streams and UDP associations that one channel may have open.",
                value = "4096",
                min = "1")
        int streams,

        @Setting(
                doc = "The most that one channel may open in a second. Look-ups for UDP count too.",
                value = "10000",
                min = "1")
        int rate) {}
