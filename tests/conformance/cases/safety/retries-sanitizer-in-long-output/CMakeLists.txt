cmake_minimum_required(VERSION 3.14)
project(long NONE)
enable_testing()
add_test(NAME noisy COMMAND sh ${CMAKE_SOURCE_DIR}/noisy.sh)
