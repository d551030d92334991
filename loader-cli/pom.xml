<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rocmloader</groupId>
    <artifactId>rocm-loader-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loader-cli</artifactId>
  <name>loader-cli</name>
  <description>The rocm-loader command.</description>

  <properties>
    <!-- It has no Java API. -->
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.rocmloader</groupId>
      <artifactId>loader-hip</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rocmloader</groupId>
      <artifactId>loader-simulator</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rocmloader</groupId>
      <artifactId>loader-emulator</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.21.4</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/rocm-loader.jar</outputFile>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.rocmloader.cli.Main</mainClass>
                  <manifestEntries>
                    <Multi-Release>true</Multi-Release>
                    <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>completion</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>env</executable>
              <arguments>
                <!-- Java announces these on stderr, which goes to the same file. -->
                <argument>-uJAVA_TOOL_OPTIONS</argument>
                <argument>-uJDK_JAVA_OPTIONS</argument>
                <argument>-u_JAVA_OPTIONS</argument>
                <argument>${java.home}/bin/java</argument>
                <argument>-jar</argument>
                <argument>${project.build.directory}/rocm-loader.jar</argument>
                <argument>generate-completion</argument>
              </arguments>
              <outputFile>${project.build.directory}/completion.bash</outputFile>
            </configuration>
          </execution>
          <!-- JNA's jar lacks libffi's licence. Its terms are MIT's, of which Jackson has a copy. -->
          <execution>
            <id>libffi-licence</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>sh</executable>
              <workingDirectory>${project.build.directory}</workingDirectory>
              <arguments>
                <argument>-ec</argument>
                <argument>"$0" xf rocm-loader.jar "$1"; sed "1s/.*/$2/" "$1" > libffi-LICENSE</argument>
                <argument>${java.home}/bin/jar</argument>
                <argument>META-INF/Schubfach-LICENSE</argument>
                <argument>libffi - Copyright (c) 1996-2022 Anthony Green, Red Hat, Inc and others.</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>rocm-loader-${project.version}</finalName>
              <descriptors>
                <descriptor>src/dist/assembly.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
