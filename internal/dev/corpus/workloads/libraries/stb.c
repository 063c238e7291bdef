/* Writes a picture as JPEG and as PNG, reads both back, and scales it. */
#include "stb_image.h"
#include "stb_image_resize.h"
#include "stb_image_write.h"

enum { WIDTH = 160, HEIGHT = 120 };
static unsigned char picture[HEIGHT][WIDTH][3], scaled[HEIGHT * WIDTH * 3], file[HEIGHT * WIDTH * 4];
static int file_size;

static void append(void *context, void *data, int size) {
  memcpy(file + file_size, data, size);
  file_size += size;
}

static void read_back(void) {
  int width, height, channels;
  unsigned char *pixels = stbi_load_from_memory(file, file_size, &width, &height, &channels, 4);
  if (!pixels)
    exit(1);
  printf("%d bytes, %08x\n", file_size, checksum(pixels, width * height * 4));
  stbi_image_free(pixels);
  file_size = 0;
}

int main(void) {
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      for (int c = 0; c < 3; c++)
        picture[y][x][c] = (x * (c + 1) + y * (3 - c)) / 3 + ((x / 20 + y / 15) % 2 ? pick(16) : 0);
  for (int round = 0; round < ROUNDS; round++) {
    for (int quality = 50; quality < 100; quality += 45) {
      stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, 3, picture, quality);
      read_back();
    }
    stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, 3, picture, 0);
    read_back();
    if (!stbir_resize_uint8(**picture, WIDTH, HEIGHT, 0, scaled, 100, 170, 0, 3))
      return 2;
    printf("%08x\n", checksum(scaled, sizeof scaled));
  }
  return 0;
}
