package org.mixloom.core.internal.plugins;

/** A plug-in cannot be installed. The message names its jar or class, and is fit to show to the user. */
public final class PluginException extends RuntimeException {
    PluginException(String message) {
        super(message);
    }

    PluginException(String message, Throwable cause) {
        super(message, cause);
    }
}
