# The `fuzz` preset's build. Only the parsers are compiled again, with libFuzzer's instrumentation
# and the sanitizers. All else that they call comes from the libraries of the release build.

add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fsanitize=float-cast-overflow
                    -fno-sanitize-recover=all)
include_directories(${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
add_compile_definitions(ASSAY_VERSION="${PROJECT_VERSION}" _GLIBCXX_ASSERTIONS)
include_directories(SYSTEM $<TARGET_PROPERTY:tree_sitter,INTERFACE_INCLUDE_DIRECTORIES>)
link_libraries(vendor::expected vendor::fmt vendor::json vendor::minizip vendor::pugixml vendor::re2
               vendor::sqlite vendor::toml vendor::uv vendor::xxhash vendor::yaml)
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

instrument(base frames git_index ignore_rules json_object paths text time unicode zip json)
instrument(model baseline code_outline coverage declaration footprint id inputs line_index
           matching measurement shard smoke)
instrument(readers cobertura formats go_events json_lines junit lcov nunit reported source_names trx)
instrument(syntax syntax)
instrument(hosts/node version_range)
instrument(hosts/smoke source_map)
instrument(adapters/go evaluator functions linking literals names outline scanner signatures
           subtests suite_facts suites fuzz_site scaffold bench_decoder build_log corpus_file
           decoder explainer fuzz_log gotest_decoder gotest_settings manifest package_graph profile
           reported_names test_log)
instrument(adapters/cmake benchmark_scanner gtest_scanner script benchmark_report build_errors
           ctest_entry gtest_decoder gtest_report output_match places gcov reported_names)
instrument(adapters/dotnet attributes csharp_scanner expecto_scanner fsharp_scanner text_literals
           tokens naming test_case build_errors build_notes build_report failure
           project_file run_settings solution vstest_messages reported_names)
instrument(adapters/javascript compile_steps functions scanner script_facts scripts shared_state
           titles compile reported_names traces)
instrument(adapters/smoke finder)
instrument(engine config)
instrument(server text_document)
