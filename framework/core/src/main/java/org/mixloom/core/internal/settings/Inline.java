package org.mixloom.core.internal.settings;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The component has no block of its own. A record's keys stand beside those of its owner. A list of {@link Chosen}
 * holds every installed plug-in of its kind, each bound to the block that bears its name.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Inline {}
