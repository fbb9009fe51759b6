<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jmpi</groupId>
    <artifactId>jmpi-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>jmpi-spark</artifactId>
  <description>Collectives among the tasks of a Spark stage</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <!-- Javadoc takes the class path, since Spark's jars cannot be modules. -->
    <legacyMode>true</legacyMode>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.2.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <!-- Spark's jars are no modules, so this one has no descriptor. -->
            <manifestEntries>
              <Automatic-Module-Name>io.jmpi.spark</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>example</id>
            <phase>test-compile</phase>
            <goals>
              <goal>testCompile</goal>
            </goals>
            <configuration>
              <skip>${quick}</skip>
              <compileSourceRoots>
                <root>${project.basedir}/../examples/spark</root>
              </compileSourceRoots>
              <outputDirectory>${project.build.directory}/example-classes</outputDirectory>
              <compilerArgs combine.children="append">
                <arg>${errorprone} -Xep:NullAway:OFF -Xep:DefaultPackage:OFF</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
