<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.mixloom</groupId>
    <artifactId>mixloom-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>mixloom-benchmarks</artifactId>
  <description>JMH benchmarks, and the comparisons with peers.</description>
  <properties>
    <jmh.version>1.37</jmh.version>
    <!-- As in the parent, but without JMH's generated code. -->
    <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-sources/.* -Xep:FutureReturnValueIgnored:OFF -Xep:StringSplitter:OFF</errorprone>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.mixloom</groupId>
      <artifactId>mixloom-recoding</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mixloom</groupId>
      <artifactId>mixloom-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
              <regenerateFile>true</regenerateFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
