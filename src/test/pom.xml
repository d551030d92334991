<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rocmloader</groupId>
    <artifactId>rocm-loader-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>process-tests</artifactId>
  <description>Whole-process tests: each scenario in a JVM of its own.</description>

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
      <artifactId>loader-junit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rocmloader</groupId>
      <artifactId>loader-cli</artifactId>
    </dependency>
  </dependencies>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <build>
    <testSourceDirectory>java</testSourceDirectory>
    <testResources>
      <testResource>
        <directory>resources</directory>
      </testResource>
    </testResources>
  </build>
</project>
