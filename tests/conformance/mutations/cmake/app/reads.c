#include <stdio.h>

int main(int count, char** words) {
  int limit = 10;
  FILE* file = fopen(words[count - 1], "r");
  return (file && fscanf(file, "%d", &limit) != 1) || limit != 10;
}
