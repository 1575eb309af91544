<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.belay</groupId>
    <artifactId>belay-parent</artifactId>
    <version>1.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>belay-soak</artifactId>

  <name>Belay soak</name>
  <description>Runs every family of operations from many threads, and looks for wrong results and leaks.</description>

  <properties>
    <belay.mainClass>dev.belay.cli.Main</belay.mainClass>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.belay</groupId>
      <artifactId>belay</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belay</groupId>
      <artifactId>belay-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belay</groupId>
      <artifactId>belay-cli</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>dev.belay</groupId>
      <artifactId>belay-reference</artifactId>
    </dependency>
  </dependencies>
</project>
