package io.jmpi.jni;

import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PinSupportTest {
    @ParameterizedTest
    @CsvSource({
        "OpenJDK 64-Bit Server VM, 25.0.3+9-LTS, G1",
        "OpenJDK 64-Bit Server VM, 25.0.3-internal-adhoc.conda.src, Shenandoah",
        "OpenJDK 64-Bit Server VM, 25.0.4-ea+1, G1",
        "OpenJDK 64-Bit Server VM, 25.0.10+1, G1",
        "OpenJDK 64-Bit Server VM, 26.0.2+1, G1",
        "Java HotSpot(TM) 64-Bit Server VM, 27+30, G1"
    })
    void aSoundJvmPins(String name, String release, String collector) {
        assertNull(PinSupport.whyNot(name, Runtime.Version.parse(release), collector));
    }

    @ParameterizedTest
    @CsvSource({
        "OpenJDK 64-Bit Server VM, 25+36, G1, JDK 25+36",
        "OpenJDK 64-Bit Server VM, 25.0.2-internal-adhoc.conda.src, G1, 25.0.3",
        "OpenJDK 64-Bit Server VM, 25.0.2.1+1, G1, 25.0.3",
        "OpenJDK 64-Bit Server VM, 25.0.3-ea+1, G1, 25.0.3-ea",
        "OpenJDK 64-Bit Server VM, 26+35, G1, JDK 26+35",
        "OpenJDK 64-Bit Server VM, 27-ea+2, G1, JDK 27-ea",
        "OpenJDK 64-Bit Server VM, 25.0.3+9, ZGC, ZGC",
        "OpenJDK 64-Bit Server VM, 25.0.3+9, generational Shenandoah, generational",
        "Eclipse OpenJ9 VM, 25.0.3+9, G1, OpenJ9"
    })
    void anyOtherIsRefusedByName(String name, String release, String collector, String cause) {
        String reason = PinSupport.whyNot(name, Runtime.Version.parse(release), collector);
        assertTrue(reason != null && reason.contains(cause), reason);
    }
}
