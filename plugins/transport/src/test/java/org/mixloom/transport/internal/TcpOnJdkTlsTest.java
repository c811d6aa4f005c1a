package org.mixloom.transport.internal;

class TcpOnJdkTlsTest extends OverTcp<TcpPlugin.Settings> {
    TcpOnJdkTlsTest() {
        super(
                new TcpPlugin(),
                limits -> new TcpPlugin.Settings(
                        1, Tls.JDK, limits.maxLinks(), 1, limits.heartbeat(), limits.handshake()));
    }
}
