<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rocmloader</groupId>
    <artifactId>rocm-loader-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loader-maven-plugin</artifactId>
  <packaging>maven-plugin</packaging>
  <name>loader-maven-plugin</name>
  <description>Compiles a project's kernels into its jar, and generates their Java interfaces.</description>

  <properties>
    <!-- It has no Java API. -->
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.api.version>3.6.3</maven.api.version>
    <plugin.tools.version>3.15.1</plugin.tools.version>
  </properties>

  <dependencies>
    <!-- It runs in a JVM of its own. -->
    <dependency>
      <groupId>dev.rocmloader</groupId>
      <artifactId>loader-cli</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-plugin-api</artifactId>
      <version>${maven.api.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-core</artifactId>
      <version>${maven.api.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven.plugin-tools</groupId>
      <artifactId>maven-plugin-annotations</artifactId>
      <version>${plugin.tools.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>${plugin.tools.version}</version>
        <configuration>
          <goalPrefix>rocm-loader</goalPrefix>
          <extractors>java-annotations</extractors>
          <mojoDependencies>none</mojoDependencies>
          <requiredJavaVersion>17</requiredJavaVersion>
          <requiredMavenVersion>${maven.api.version}</requiredMavenVersion>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
