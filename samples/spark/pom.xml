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

  <artifactId>belay-spark-sample</artifactId>

  <name>Belay sample for Spark</name>
  <description>The spark-join sample, apart from the others because it brings Spark with it.</description>

  <properties>
    <belay.mainClass>dev.belay.samples.spark.SparkJoin</belay.mainClass>
  </properties>

  <dependencies>
    <!-- First, so that Spark's versions win where the two trees meet. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.belay</groupId>
      <artifactId>belay-spark</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.belay</groupId>
      <artifactId>belay-apps</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <!-- Spark logs through Log4j, and needs a later Commons IO. -->
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>commons-io</groupId>
          <artifactId>commons-io</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${spark.driverOptions}</argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
          <systemPropertyVariables>
            <!-- In the reactor, the manifest of belay-apps brings its silent provider back. -->
            <slf4j.provider>org.apache.logging.slf4j.SLF4JServiceProvider</slf4j.provider>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <!-- As in spark.driverOptions. -->
              <Add-Opens>java.base/java.lang.invoke java.base/java.nio java.base/java.util java.base/sun.nio.ch java.base/sun.util.calendar</Add-Opens>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
