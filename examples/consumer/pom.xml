<?xml version="1.0" encoding="UTF-8"?>
<!-- A project of its own, to copy. It gets rocm-loader as any user's project does. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>consumer</artifactId>
  <version>1</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <!-- Every ROCm from 5.2 knows these two. Add the chips that you run on. -->
    <hip.targets>gfx90a,gfx1030</hip.targets>
    <!-- The GPUs that the tests get. With -Drocm.loader.emulate= they use the machine's own. -->
    <rocm.loader.emulate>gfx90a,gfx1030</rocm.loader.emulate>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.rocmloader</groupId>
        <artifactId>rocm-loader-bom</artifactId>
        <version>0.3.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.rocmloader</groupId>
      <artifactId>loader-hip</artifactId>
    </dependency>
    <!-- Only for Rehearsal, which runs the job without a GPU. -->
    <dependency>
      <groupId>dev.rocmloader</groupId>
      <artifactId>loader-emulator</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rocmloader</groupId>
      <artifactId>loader-junit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>consumer</finalName>
    <plugins>
      <!-- src/main/hip becomes code in the jar, and an interface for each file. -->
      <plugin>
        <groupId>dev.rocmloader</groupId>
        <artifactId>loader-maven-plugin</artifactId>
        <version>0.3.0</version>
        <configuration>
          <targets>${hip.targets}</targets>
          <bundleSource>true</bundleSource>
          <failOnSpills>true</failOnSpills>
          <minOccupancy>4</minOccupancy>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <argLine>--enable-native-access=ALL-UNNAMED</argLine>
          <systemPropertyVariables>
            <rocm.loader.emulate>${rocm.loader.emulate}</rocm.loader.emulate>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
      <!-- target/lib, for the class path and the module path. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.9.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <includeScope>runtime</includeScope>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- All in one jar: as it is, and with rocm-loader's packages renamed. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <filters>
            <filter>
              <artifact>*:*</artifact>
              <excludes>
                <exclude>**/module-info.class</exclude>
              </excludes>
            </filter>
          </filters>
          <transformers>
            <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
          </transformers>
        </configuration>
        <executions>
          <execution>
            <id>shaded</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/shaded.jar</outputFile>
            </configuration>
          </execution>
          <execution>
            <id>relocated</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/relocated.jar</outputFile>
              <!-- Never JNA: its native code knows its classes by name. -->
              <relocations>
                <relocation>
                  <pattern>dev.rocmloader</pattern>
                  <shadedPattern>com.example.shaded.rocmloader</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
