<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rocmloader</groupId>
    <artifactId>rocm-loader-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>native-shim</artifactId>
  <description>The native files: shim, anchor and probe.</description>
</project>
