package org.mixloom.cli.internal;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Run once by the launcher after a build. The classes that it loads go into the JVM's class-data archive, from which
 * every later command starts faster.
 */
public final class WarmUp {
    private WarmUp() {}

    /** Takes the path of a network file, and runs that network on free loopback ports until it is ready. */
    public static void main(String[] args) throws InterruptedException {
        var quiet = new PrintWriter(Writer.nullWriter());
        Main.run(quiet, quiet, "check", "--resolved", args[0]);
        Main.run(quiet, quiet, "plugins", "--json");
        var done = new CountDownLatch(1);
        var watched = new PrintWriter(Writer.nullWriter()) {
            @Override
            public void write(String text) {
                if (text.contains("ready")) {
                    done.countDown();
                }
            }
        };
        var demo = new Thread(() -> {
            Main.run(watched, quiet, "demo", args[0], "--socks-port=0");
            done.countDown();
        });
        demo.start();
        done.await(30, TimeUnit.SECONDS);
        demo.interrupt();
        demo.join(5000);
        System.exit(0);
    }
}
