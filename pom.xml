<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.jmpi</groupId>
  <artifactId>jmpi-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>An MPI implementation written in Java</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
    </license>
  </licenses>

  <modules>
    <module>jmpi-api</module>
    <module>native</module>
    <module>jmpi-text</module>
    <module>jmpi-core</module>
    <module>jmpi-collectives</module>
    <module>jmpi-fabric</module>
    <module>jmpi-trace</module>
    <module>jmpi-profile</module>
    <module>jmpi</module>
    <module>jmpi-compat/openmpi</module>
    <module>jmpi-compat/mpijava</module>
    <module>jmpi-compat/mpj</module>
    <module>jmpi-launch</module>
    <module>jmpi-junit</module>
    <module>jmpi-spark</module>
    <module>jmpi-bench</module>
    <module>jmpi-tune</module>
    <module>jmpi-cli</module>
    <module>jmpi-archive</module>
    <module>jmpi-suites</module>
    <module>jmpi-tests</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- The modules that export packages to programs turn it on. -->
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <!-- Two test classes run at a time: one that waits for a deadline, or for a JVM to start, leaves a core idle. -->
    <forkCount>2</forkCount>
    <palantir.version>2.103.0</palantir.version>
    <gson.version>2.15.0</gson.version>
    <junit.version>5.14.5</junit.version>
    <!-- IfChainToSwitch: a switch on types is linked at run time, which costs start-up time. -->
    <errorprone>-Xplugin:ErrorProne -Xep:IfChainToSwitch:OFF -XepExcludedPaths:.*/(generated-sources|generated-test-sources|bindings)/.*</errorprone>
    <nullaway>-Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.jmpi,mpi -XepOpt:NullAway:JSpecifyMode=true</nullaway>
  </properties>

  <dependencies>
    <!-- Programs get it too, since Kotlin's compiler warns of annotations that it cannot find. -->
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>${junit.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <!-- Commons CSV would bring another version into the archive. -->
      <dependency>
        <groupId>commons-io</groupId>
        <artifactId>commons-io</artifactId>
        <version>2.22.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>build-helper-maven-plugin</artifactId>
          <version>3.6.1</version>
          <executions>
            <execution>
              <goals>
                <goal>add-source</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <!-- For tests only, which also run on the class path. -->
            <useModulePath>false</useModulePath>
            <compilerArgs>
              <!-- Linking an indy concatenation costs milliseconds of every rank's start-up. -->
              <arg>-XDstringConcat=inline</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <argLine>--enable-native-access=ALL-UNNAMED</argLine>
            <systemPropertyVariables>
              <jqwik.database>${project.build.directory}/jqwik-database</jqwik.database>
              <jqwik.reporting.onlyFailures>true</jqwik.reporting.onlyFailures>
            </systemPropertyVariables>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>old-jdk</id>
      <activation>
        <jdk>(,25)</jdk>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <version>3.7.0</version>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <requireJavaVersion>
                      <version>25</version>
                      <message>jmpi needs JDK 25 or later, but Maven runs on ${java.version}. Set JAVA_HOME to a newer one.</message>
                    </requireJavaVersion>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- The formatter and the linters. -Dquick leaves them out, for builds that only run programs. -->
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-Werror</arg>
                <!-- classfile: it judges libraries. exports: JSpecify appears in signatures, but users must not need it. -->
                <arg>-Xlint:all,-classfile,-exports,-processing,-requires-automatic,-requires-transitive-automatic</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.53.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} ${nullaway}</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java>
                <excludes>
                  <exclude>**/bindings/**</exclude>
                </excludes>
                <palantirJavaFormat>
                  <version>${palantir.version}</version>
                </palantirJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
              <execution>
                <id>spark-example</id>
                <inherited>false</inherited>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
                <configuration>
                  <java>
                    <includes>
                      <include>examples/spark/*.java</include>
                    </includes>
                  </java>
                </configuration>
              </execution>
              <!-- The formatter cannot read compact source files, so each example is put in a class while it
                   is formatted. This id makes spotless:apply use the same steps. -->
              <execution>
                <id>default-cli</id>
                <inherited>false</inherited>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
                <configuration>
                  <java combine.self="override">
                    <includes>
                      <include>examples/*.java</include>
                      <include>scripts/applications/*.java</include>
                    </includes>
                    <replaceRegex>
                      <name>wrap</name>
                      <searchRegex>(?s)\A(.*^import [^\n]*\n)(.*)\z</searchRegex>
                      <replacement>$1class Example {$2}</replacement>
                    </replaceRegex>
                    <palantirJavaFormat>
                      <version>${palantir.version}</version>
                    </palantirJavaFormat>
                    <replaceRegex>
                      <name>unwrap</name>
                      <searchRegex>^class Example \{\n+ {4}|^\}\n\z|^ {4}</searchRegex>
                    </replaceRegex>
                  </java>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- The jars of sources and of Javadoc, which -Dquick leaves out too. -->
    <profile>
      <id>documentation</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.3.1</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <doclint>all,-missing</doclint>
              <quiet>true</quiet>
              <detectOfflineLinks>false</detectOfflineLinks>
              <additionalJOptions>
                <option>-J-XX:TieredStopAtLevel=1</option>
                <option>-J-XX:+UseSerialGC</option>
              </additionalJOptions>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
