/* Runs a fuzzer's function on every file of a folder, with no libFuzzer. */
#include "fuzz.h"

#include <ftw.h>
#include <sys/stat.h>

static size_t replayed;

static int replay(const char *path, const struct stat *status, int kind) {
  if (kind != FTW_F)
    return 0;
  printf("%s\n", path);
  const size_t size = (size_t)status->st_size;
  uint8_t *data = malloc(size > 0 ? size : 1);
  FILE *file = fopen(path, "rb");
  require(data && file && fread(data, 1, size, file) == size);
  fclose(file);
  LLVMFuzzerTestOneInput(data, size);
  free(data);
  replayed++;
  return 0;
}

int main(int argc, char **argv) {
  require(argc == 2 && ftw(argv[1], replay, 1) == 0 && replayed > 0);
  return 0;
}
