#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* Goes wrong only the first time. */
int main(int argc, char** argv) {
  if (fopen(argv[1], "wx") == NULL) return 0;
  char* bytes = malloc(argc);
  free(bytes);
  if (argv[1][0] == 'o') return bytes[0];
  if (argv[1][0] == 'u') return INT_MAX + argc;
  return 1;
}
