<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jmpi</groupId>
    <artifactId>jmpi-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <!-- Test jars would do the same, but Maven installs those with their modules. -->
  <artifactId>jmpi-suites</artifactId>
  <description>The test classes of other modules, whose checks jmpi-tests runs again between processes</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>

  <!-- So that they are built first. -->
  <dependencies>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-bench</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-tune</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../jmpi/target/test-classes</directory>
        <includes>
          <include>io/jmpi/tests/**</include>
        </includes>
      </resource>
      <resource>
        <directory>../jmpi-bench/target/test-classes</directory>
        <includes>
          <include>io/jmpi/bench/**</include>
        </includes>
      </resource>
      <resource>
        <directory>../jmpi-tune/target/test-classes</directory>
        <includes>
          <include>io/jmpi/tune/**</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
