package org.mixloom.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.joran.JoranConfigurator;
import io.netty.channel.DefaultChannelPipeline;
import io.netty.util.ResourceLeakDetector;
import org.junit.jupiter.api.Test;

class LoggingTest {
    @Test
    void nettyReportsLeaksAndNothingElse() throws Exception {
        var context = new LoggerContext();
        var configurator = new JoranConfigurator();
        configurator.setContext(context);
        configurator.doConfigure(Main.class.getResource("logback.xml"));
        assertThat(context.getLogger(ResourceLeakDetector.class).isErrorEnabled())
                .isTrue();
        assertThat(context.getLogger(DefaultChannelPipeline.class).isErrorEnabled())
                .isFalse();
    }
}
