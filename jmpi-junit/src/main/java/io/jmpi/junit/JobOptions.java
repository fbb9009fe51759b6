package io.jmpi.junit;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/** The checked elements of an {@link MpiTest}. */
record JobOptions(int ranks, boolean fork, Map<String, String> settings, Duration timeout) {
    static JobOptions of(MpiTest test) {
        requirePositive("ranks", test.ranks());
        requirePositive("timeoutSeconds", test.timeoutSeconds());
        Map<String, String> settings = new HashMap<>();
        for (String setting : test.settings()) {
            int equals = setting.indexOf('=');
            if (equals < 0 || !setting.strip().startsWith("jmpi.")) {
                throw new ExtensionConfigurationException(
                        "@MpiTest has the setting \"" + setting + "\", which is not of the form jmpi.name=value");
            }
            settings.put(
                    setting.substring(0, equals).strip(),
                    setting.substring(equals + 1).strip());
        }
        return new JobOptions(test.ranks(), test.fork(), settings, Duration.ofSeconds(test.timeoutSeconds()));
    }

    private static void requirePositive(String element, int value) {
        if (value < 1) {
            throw new ExtensionConfigurationException(
                    "@MpiTest has " + element + " = " + value + ", but needs 1 or more");
        }
    }
}
