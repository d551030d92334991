<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rocmloader</groupId>
    <artifactId>rocm-loader-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loader-core</artifactId>
  <name>loader-core</name>
  <description>Settings, discovery, one runtime per process, symbols and downcalls.</description>

  <dependencies>
    <dependency>
      <groupId>dev.rocmloader</groupId>
      <artifactId>native-shim</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rocmloader</groupId>
      <artifactId>loader-target</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna-jpms</artifactId>
      <version>5.18.1</version>
    </dependency>
  </dependencies>
</project>
