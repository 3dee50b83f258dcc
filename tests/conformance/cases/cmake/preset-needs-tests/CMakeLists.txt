cmake_minimum_required(VERSION 3.21)
project(demo NONE)
enable_testing()
