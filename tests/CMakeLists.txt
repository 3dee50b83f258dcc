find_package(GTest REQUIRED)
include(GoogleTest)

# Optimising GoogleTest's macros takes longer than the tests do.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC assay_base vendor::json GTest::gmock)
target_compile_definitions(
  test_support
  PRIVATE ASSAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}" ASSAY_BINARY_DIR="${PROJECT_BINARY_DIR}")

if(ASSAY_PRECOMPILE_HEADERS)
  target_precompile_headers(test_support PUBLIC <gmock/gmock.h> ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
endif()

function(assay_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_tests main.cpp ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  gtest_discover_tests(${name}_tests DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${name})
endfunction()

add_executable(warm_owner warm_owner/main.cpp)
target_link_libraries(warm_owner PRIVATE assay_engine assay_report)

# The `fuzz` preset links these with libFuzzer. Here they only replay their seeds.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(fuzz_targets STATIC ${fuzz_sources})
target_include_directories(fuzz_targets PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fuzz_targets PUBLIC assay_server)

assay_tests(unit fuzz_targets assay_server assay_ecosystems_go assay_ecosystems_cmake
            assay_ecosystems_dotnet assay_ecosystems_javascript assay_syntax)
assay_tests(e2e vendor::pugixml)
add_dependencies(e2e_tests assay warm_owner)

# Each folder with a case.yaml is a test. See conformance/README.md.
set(conformance ${CMAKE_CURRENT_SOURCE_DIR}/conformance)
file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${conformance}/cases ${conformance}/cases/*/*/case.yaml)
list(TRANSFORM cases REPLACE "/case.yaml$" "")
foreach(case ${cases})
  set(record ${conformance}/cases/${case}/case.yaml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${record})
  file(STRINGS ${record} is_slow REGEX "^slow: true")
  set(name Conformance.${case})
  if(is_slow)
    set(name Conformance.SLOW_${case})
  endif()
  add_test(NAME ${name} COMMAND node ${conformance}/run.mjs ${conformance}/cases/${case})
  list(APPEND conformance_tests ${name})
endforeach()
foreach(ecosystem go javascript cmake dotnet)
  set(name InputMutation.SLOW_${ecosystem})
  add_test(NAME ${name} COMMAND node ${conformance}/mutate.mjs ${conformance}/mutations/${ecosystem})
  list(APPEND conformance_tests ${name})
endforeach()
add_test(NAME Conformance.harness COMMAND node --test ${conformance}/harness.test.mjs)
set_tests_properties(
  ${conformance_tests} Conformance.harness
  PROPERTIES LABELS conformance SKIP_RETURN_CODE 77 ENVIRONMENT ASSAY_BINARY=${PROJECT_BINARY_DIR}/assay)

# Only `./dev test --full` asks for this configuration.
add_test(NAME Packages.make COMMAND scripts/package.sh CONFIGURATIONS Full
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# It bundles into the same folder as the extension's own suites.
set_tests_properties(Packages.make PROPERTIES FIXTURES_SETUP packages RUN_SERIAL ON)
foreach(kind tarball deb vsix vitest_vscode mock_host clone)
  add_test(NAME Packages.${kind} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packages/try.sh ${kind}
           CONFIGURATIONS Full)
  set_tests_properties(Packages.${kind} PROPERTIES FIXTURES_REQUIRED packages SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(Packages.clone PROPERTIES TIMEOUT 3600)
