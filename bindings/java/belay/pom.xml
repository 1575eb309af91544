<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.belay</groupId>
    <artifactId>belay-parent</artifactId>
    <version>1.1.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>belay</artifactId>

  <name>Belay</name>
  <description>Safe GPU computing for the JVM, with a CPU back end for hosts that have no GPU.</description>

  <properties>
    <!-- Where CMake leaves the JNI library, in a folder per system and processor, and its Java half. -->
    <belay.natives>${project.basedir}/../../../build/natives</belay.natives>
    <belay.processor>x86_64</belay.processor>
  </properties>

  <build>
    <finalName>${project.artifactId}-${project.version}</finalName>

    <resources>
      <resource>
        <directory>${belay.natives}</directory>
        <targetPath>dev/belay/natives</targetPath>
        <includes>
          <include>*/libbelay_jni.so</include>
          <include>*/belay_jni.dll</include>
        </includes>
      </resource>
      <resource>
        <directory>${project.basedir}/../../..</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
          <include>NOTICE</include>
        </includes>
      </resource>
    </resources>

    <testResources>
      <testResource>
        <directory>src/test/resources</directory>
      </testResource>
      <testResource>
        <directory>${project.basedir}/../../../tests/user_kernels/checks/kernels</directory>
        <targetPath>dev/belay/checks</targetPath>
      </testResource>
      <testResource>
        <directory>${project.basedir}/../../../kernels</directory>
        <targetPath>dev/belay/library/kernels</targetPath>
      </testResource>
      <testResource>
        <directory>${project.basedir}/../../../tests/released</directory>
        <targetPath>released</targetPath>
      </testResource>
    </testResources>

    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <executions>
          <execution>
            <id>require-native-library</id>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <!-- Not requireFilesExist, which rejects a path that holds ".." or a symbolic link. -->
                <requireFilesSize>
                  <minsize>1</minsize>
                  <maxsize>1000000000</maxsize>
                  <files>
                    <file>${belay.natives}/linux-${belay.processor}/libbelay_jni.so</file>
                  </files>
                  <message>The JNI library is missing, and Maven only packages it. Build it first, with scripts/build or with: cmake -S . -B build -G Ninja; cmake --build build --target belay_jni</message>
                </requireFilesSize>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <id>add-generated-binding</id>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>${belay.natives}/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- A library has no main class, and leaves the granting of native access to the program. -->
          <archive combine.self="override">
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>arm</id>
      <activation>
        <os>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <belay.processor>aarch64</belay.processor>
      </properties>
    </profile>
    <profile>
      <!-- As in the parent, so that the library can be built and installed alone. -->
      <id>tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.belay</groupId>
          <artifactId>belay-reference</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
