cmake_minimum_required(VERSION 3.14)
project(p C)
enable_testing()
file(GLOB_RECURSE sources *.c)
add_executable(program ${sources})
add_test(NAME runs COMMAND program)
# More
