package main

import (
	"fmt"
	"runtime"
	"strings"
)

// assay's time includes its check that the build is current, which ctest does not make.
func googleTest(w workplace) (assay, peer side) {
	w.write("CMakeLists.txt", `cmake_minimum_required(VERSION 3.20)
project(cases CXX)
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(cases cases.cpp)
target_link_libraries(cases GTest::gtest_main)
gtest_discover_tests(cases DISCOVERY_TIMEOUT 60)
`)
	source := "#include <gtest/gtest.h>\n"
	for index := range 2000 {
		source += fmt.Sprintf("TEST(Suite%d, Case%d) { EXPECT_EQ(%d + 1, %d); }\n", index/20, index, index, index+1)
	}
	w.write("cases.cpp", source)
	side{folder: w.folder, arguments: strings.Fields("cmake -G Ninja -B build")}.sample()
	return w.assayIn(w.folder, "2000 passed", "run", "-j", fmt.Sprint(runtime.NumCPU())), side{
		folder:    w.folder,
		arguments: []string{"ctest", "--test-dir", "build", "-j", fmt.Sprint(runtime.NumCPU())},
		proof:     "0 tests failed out of 2000",
	}
}

// Each side has a copy of the project, and makes its own edit before each sample.
func cmakeEdit(w workplace) (assay, peer side) {
	edits := 0
	prepare := func(place workplace) (edit func()) {
		place.write("CMakeLists.txt", `cmake_minimum_required(VERSION 3.20)
project(shop CXX)
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
add_library(shop shop.cpp)
foreach(index RANGE 9)
  add_executable(part${index} part${index}.cpp)
  target_link_libraries(part${index} shop GTest::gtest_main)
  gtest_discover_tests(part${index})
endforeach()
`)
		for index := range 10 {
			place.write(fmt.Sprintf("part%d.cpp", index),
				fmt.Sprintf("#include <gtest/gtest.h>\nint price();\nTEST(Part%d, HasAPrice) { EXPECT_GT(price(), 0); }\n", index))
		}
		edit = func() {
			edits++
			place.write("shop.cpp", fmt.Sprintf("int price() { return %d; }\n", edits))
		}
		edit()
		side{folder: place.folder, arguments: strings.Fields("cmake -G Ninja -B build")}.sample()
		side{folder: place.folder, arguments: strings.Fields("cmake --build build")}.sample()
		return edit
	}
	ours, theirs := w.subfolder("assay"), w.subfolder("peer")
	assay = w.assayIn(ours.folder, "1 passed", "run", "part3.cpp:3")
	assay.before = prepare(ours)
	build := side{folder: theirs.folder, arguments: strings.Fields("cmake --build build")}
	test := side{folder: theirs.folder, arguments: strings.Fields("ctest --test-dir build -R Part3"), proof: "0 tests failed out of 1"}
	return assay, side{before: prepare(theirs), work: func() []byte {
		build.sample()
		test.sample()
		return nil
	}}
}
