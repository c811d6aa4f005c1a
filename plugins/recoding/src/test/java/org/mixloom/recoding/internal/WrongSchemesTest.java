package org.mixloom.recoding.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.mixloom.api.Direction;
import org.mixloom.api.Message;
import org.mixloom.api.PluginInfo;
import org.mixloom.api.Traits;
import org.mixloom.api.recoding.LiveKey;
import org.mixloom.api.recoding.PacketRecoding;
import org.mixloom.api.recoding.Recoder;
import org.mixloom.api.recoding.RecoderContext;
import org.mixloom.api.recoding.Recoding;
import org.mixloom.api.recoding.RecodingPlugin;
import org.mixloom.api.recoding.RefusedException;
import org.mixloom.api.recoding.ReplyCoder;
import org.mixloom.testkit.recoding.RecodingContract;

/** The contract must fail schemes that are wrong, and for the right reason. */
class WrongSchemesTest {
    private static Sphinx.Settings sphinx(int size) {
        return new Sphinx.Settings(size, Duration.ofHours(1));
    }

    private static List<String> failures(RecodingContract<?> contract) {
        return contract.contract().stream()
                .filter(test -> org.assertj.core.api.Assertions.catchThrowable(test.getExecutable()::execute) != null)
                .map(DynamicTest::getDisplayName)
                .toList();
    }

    @Test
    void theNullCipherFailsAllThatNeedsCryptography() {
        assertThat(failures(ContractTest.contract(new NoRecoding(), size -> new NoRecoding.Settings(size, true), 0)))
                .contains(
                        "capabilities match the scheme",
                        "requests share no 16 bytes",
                        "requests are refused if changed",
                        "requests are refused if replayed",
                        "requests of junk are refused",
                        "replies share no 16 bytes",
                        "replies are refused if changed",
                        "replies are refused if replayed",
                        "set-ups are unlinkable and accepted once",
                        "set-ups carry no change past a mix")
                .doesNotContain("requests arrive at every size", "replies arrive at every size");
    }

    @Test
    void theNullCipherStillCarriesPacketsHeadersAndReplies() {
        assertThat(failures(ContractTest.contract(new NoRecoding(), size -> new NoRecoding.Settings(size, false), 0)))
                .contains("requests share no 16 bytes", "replies are refused if changed")
                .doesNotContain(
                        "requests arrive at every size",
                        "replies arrive at every size",
                        "each mix gets its own header");
    }

    @Test
    void aPayloadThatOnlyTheEndpointChecksMustBeDeclared() {
        assertThat(failures(ContractTest.contract(new Sphinx(), WrongSchemesTest::sphinx, Integer.MAX_VALUE)))
                .containsExactly("requests are refused if changed", "replies are refused if changed");
    }

    @Test
    void aSchemeThatSkipsTheReplayTableFailsOnReplaysAlone() {
        var forgetful = new RecodingPlugin<Sphinx.Settings>() {
            private final Sphinx sphinx = new Sphinx();

            @Override
            public PluginInfo<Sphinx.Settings> info() {
                return sphinx.info();
            }

            @Override
            public Traits traits(Sphinx.Settings settings) {
                return sphinx.traits(settings);
            }

            @Override
            public Recoding<?> create(Sphinx.Settings settings, int hops) {
                return new Forgetful<>(sphinx.create(settings, hops));
            }
        };
        assertThat(failures(ContractTest.contract(forgetful, WrongSchemesTest::sphinx, 348)))
                .containsExactly("requests are refused if replayed", "replies are refused if replayed");
    }

    private record Forgetful<K>(PacketRecoding<K> scheme) implements PacketRecoding<K> {
        @Override
        @SuppressWarnings("unchecked")
        public Recoder recoder(RecoderContext<K> context) {
            Class<?>[] type = {RecoderContext.class};
            return scheme.recoder((RecoderContext<K>) Proxy.newProxyInstance(
                    type[0].getClassLoader(), type, (self, method, arguments) -> {
                        if (!method.getName().equals("keys")) {
                            return method.invoke(context, arguments);
                        }
                        return context.keys().stream()
                                .map(key -> new LiveKey<>(key.publicKey(), key.privateKey(), tag -> {}))
                                .toList();
                    }));
        }

        @Override
        public void wrap(Message message, SecureRandom random) throws RefusedException {
            scheme.wrap(message, random);
        }

        @Override
        public Optional<ReplyCoder> replyCoder(SecureRandom random) {
            return scheme.replyCoder(random);
        }

        @Override
        public int payloadSize() {
            return scheme.payloadSize();
        }

        @Override
        public int size(Direction direction, int position) {
            return scheme.size(direction, position);
        }

        @Override
        public Keys<K> generateKeys(SecureRandom random) {
            return scheme.generateKeys(random);
        }

        @Override
        public void erase(K privateKey) {
            scheme.erase(privateKey);
        }
    }
}
