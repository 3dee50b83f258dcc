cmake_minimum_required(VERSION 3.25)
project(assay VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

option(ASSAY_PRECOMPILE_HEADERS "Compile the standard headers once" OFF)

find_program(CCACHE ccache)
# ccache would hash the precompiled header for each file, which costs more than it saves.
if(CCACHE AND NOT ASSAY_PRECOMPILE_HEADERS)
  # With a base folder, every checkout on a machine shares one cache.
  set(CMAKE_C_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
endif()

add_compile_options(-ffunction-sections -fdata-sections)
add_link_options(-static-libstdc++ -static-libgcc -Wl,--gc-sections)

include(cmake/Dependencies.cmake)

# Designated initialisers leave fields out on purpose. GCC 12 sees overlaps in plain
# std::string concatenation that are not there (GCC bug 105329). In a unity build it takes each
# source for a header, and objects to the private types in a coroutine's frame.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-subobject-linkage>")

if(ASSAY_FUZZ)
  add_subdirectory(tests/fuzz)
  return()
endif()

add_subdirectory(src)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
