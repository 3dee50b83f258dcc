# The `fuzz` preset's build. Only the parsers are compiled again, with libFuzzer's instrumentation
# and the sanitizers. All else that they call comes from the libraries of the release build.

add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fsanitize=float-cast-overflow
                    -fno-sanitize-recover=all)
include_directories(${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
add_compile_definitions(ASSAY_VERSION="${PROJECT_VERSION}" _GLIBCXX_ASSERTIONS)
include_directories(SYSTEM $<TARGET_PROPERTY:tree_sitter,INTERFACE_INCLUDE_DIRECTORIES>)
link_libraries(vendor::expected vendor::fmt vendor::json vendor::minizip vendor::pugixml vendor::re2
               vendor::sqlite vendor::toml vendor::utf8proc vendor::uv vendor::xxhash vendor::yaml)
set(CMAKE_UNITY_BUILD ON)
set_target_properties(tree_sitter quickjs PROPERTIES EXCLUDE_FROM_ALL ON)

file(GLOB targets CONFIGURE_DEPENDS *.cpp)
add_executable(fuzzer ${targets})
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The release build is a unity build, so its objects bring the parsers too. The first, ours, count.
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer,address,undefined
                    -Wl,--allow-multiple-definition)
file(GLOB release_libraries CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/build/*.a
     ${PROJECT_SOURCE_DIR}/build/src/*.a)
get_target_property(vendors fuzzer LINK_LIBRARIES)
target_link_libraries(fuzzer PRIVATE -Wl,--start-group ${release_libraries} ${vendors}
                                     -Wl,--end-group)

function(instrument folder)
  string(REPLACE / _ name instrumented_${folder})
  list(TRANSFORM ARGN REPLACE .+ ${PROJECT_SOURCE_DIR}/src/${folder}/\\0.cpp OUTPUT_VARIABLE sources)
  add_library(${name} OBJECT ${sources})
  target_sources(fuzzer PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

instrument(base fs/paths fs/zip git/git_index git/ignore_rules text/frames text/json
           text/json_object text/text text/unicode time)
instrument(model bench/baseline bench/measurement changes/code_outline changes/coverage
           changes/dependencies changes/inputs run/shard tree/declaration tree/id tree/line_index
           tree/matching)
instrument(smoke ecosystem/finder records runner/source_map)
instrument(importers cobertura formats go_events go_profile imported_run jest json_lines junit lcov
           nunit opencover source_names trx xunit)
instrument(syntax syntax)
instrument(node version_range)
instrument(ecosystems/go bench/bench_decoder build/build_log build/build_script coverage/code_outline
           coverage/cover_profile coverage/test_log fuzz/corpus_file fuzz/fuzz_log fuzz/fuzz_site
           gotest/gotest_decoder gotest/gotest_settings project/manifest project/package_graph
           reported_names run/output_decoder failure_parser scan/evaluator scan/literals scan/names
           scan/scanner scan/signatures scan/subtests scan/top_level_scan suites/linking
           suites/scaffold suites/suite_facts suites/suites)
instrument(ecosystems/cmake build/build_errors cases/scanner cases/xml_stream gcov ctest/entry
           ctest/output_match frameworks/benchmark/report frameworks/benchmark/scanner
           frameworks/catch2/decoder frameworks/doctest/decoder frameworks/gtest/decoder
           frameworks/gtest/report frameworks/gtest/scanner path_resolver project/script
           reported_names)
instrument(ecosystems/dotnet build/build_errors build/build_notes project/build_report
           project/project_file project/run_settings project/solution reported_names run/failure
           run/test_case run/tree_levels scan/attributes scan/csharp_scanner scan/expecto_scanner
           scan/fsharp_scanner scan/text_literals scan/tokens vstest/messages)
instrument(ecosystems/javascript build/builder coverage/code_outline coverage/script_facts
           coverage/shared_state coverage/traces project/compile_steps project/scripts
           reported_names scan/scanner scan/titles)
instrument(engine workspace/config)
instrument(server text_document)
