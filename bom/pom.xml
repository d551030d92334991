<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rocmloader</groupId>
    <artifactId>rocm-loader-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>rocm-loader-bom</artifactId>
  <packaging>pom</packaging>
  <name>rocm-loader-bom</name>
  <description>Keeps rocm-loader's modules at one version.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.rocmloader</groupId>
        <artifactId>native-shim</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rocmloader</groupId>
        <artifactId>loader-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rocmloader</groupId>
        <artifactId>loader-target</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rocmloader</groupId>
        <artifactId>loader-hsa</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rocmloader</groupId>
        <artifactId>loader-hip</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rocmloader</groupId>
        <artifactId>loader-simulator</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rocmloader</groupId>
        <artifactId>loader-emulator</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rocmloader</groupId>
        <artifactId>loader-junit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rocmloader</groupId>
        <artifactId>loader-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rocmloader</groupId>
        <artifactId>loader-maven-plugin</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <pomElements>
            <!-- The list above alone: the parent's would also choose the user's JUnit. -->
            <dependencyManagement>interpolate</dependencyManagement>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
