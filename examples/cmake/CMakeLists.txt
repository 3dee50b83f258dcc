cmake_minimum_required(VERSION 3.20)
project(roman CXX)
set(CMAKE_CXX_STANDARD 17)

add_executable(roman main.cpp)

enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(roman_test roman_test.cpp)
target_link_libraries(roman_test GTest::gtest_main)
gtest_discover_tests(roman_test)

add_test(NAME prints_a_year COMMAND roman 1994)
set_tests_properties(prints_a_year PROPERTIES PASS_REGULAR_EXPRESSION "^MCMXCIV")

add_test(NAME refuses_zero COMMAND roman 0)
set_tests_properties(refuses_zero PROPERTIES WILL_FAIL TRUE)
