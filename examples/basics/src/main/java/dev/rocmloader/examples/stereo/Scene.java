package dev.rocmloader.examples.stereo;

import java.util.Random;

/** A made-up stereo pair of random dots: a disc in front of a sloping wall. */
public record Scene(Gray left, Gray right, Gray truth) {
  public static Scene of(int width, int height) {
    Scene scene =
        new Scene(new Gray(width, height), new Gray(width, height), new Gray(width, height));
    new Random(1).nextBytes(scene.right.pixels());
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        boolean onDisc = Math.hypot(x - width * 0.6, y - height * 0.5) < height * 0.3;
        int disparity = onDisc ? 44 : 6 + 20 * y / height;
        scene.truth.pixels()[y * width + x] = (byte) disparity;
        scene.left.pixels()[y * width + x] = (byte) scene.right.at(x - disparity, y);
      }
    }
    return scene;
  }
}
