/** Contract tests and a scripted flow for congestion and recovery plug-ins. */
@NullMarked
package org.mixloom.testkit.congestion;

import org.jspecify.annotations.NullMarked;
