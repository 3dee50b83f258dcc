# One target for each layer. tests/unit/layers_test.cpp checks what each may include.
function(assay_layer folder)
  string(REPLACE / _ name assay_${folder})
  if(folder STREQUAL "ecosystems")
    set(sources ecosystems/registry.cpp)
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  endif()
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$|/preload/")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} ${ARGN})
  if(ASSAY_PRECOMPILE_HEADERS AND name STREQUAL "assay_base")
    target_precompile_headers(${name} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
  elseif(ASSAY_PRECOMPILE_HEADERS)
    target_precompile_headers(${name} REUSE_FROM assay_base)
  endif()
endfunction()

assay_layer(base PUBLIC vendor::expected vendor::fmt Threads::Threads ${CMAKE_DL_LIBS}
                 PRIVATE vendor::json vendor::minizip vendor::re2 vendor::utf8proc vendor::uv
                         vendor::xxhash)
assay_layer(model PUBLIC assay_base PRIVATE vendor::boost_math)
assay_layer(importers PUBLIC assay_model PRIVATE vendor::pugixml)
assay_layer(syntax PUBLIC assay_base tree_sitter)
assay_layer(store PUBLIC assay_model PRIVATE vendor::sqlite)
assay_layer(sessions PUBLIC assay_model)
assay_layer(node PUBLIC assay_model)
assay_layer(vscode PUBLIC assay_sessions assay_node)
assay_layer(report PUBLIC assay_model PRIVATE assay_sessions vendor::dtl vendor::pugixml)
assay_layer(smoke PUBLIC assay_vscode assay_report PRIVATE quickjs)
assay_layer(ecosystems/go PUBLIC assay_sessions assay_node assay_syntax
                          PRIVATE assay_importers vendor::yaml)
assay_layer(ecosystems/cmake PUBLIC assay_model vendor::pugixml)
assay_layer(ecosystems/dotnet PUBLIC assay_sessions PRIVATE assay_importers vendor::pugixml)
assay_layer(ecosystems/javascript PUBLIC assay_model assay_syntax PRIVATE assay_vscode)
assay_layer(ecosystems PUBLIC assay_model
                       PRIVATE assay_ecosystems_go assay_ecosystems_cmake assay_ecosystems_dotnet
                               assay_ecosystems_javascript assay_smoke)
assay_layer(engine PUBLIC assay_ecosystems assay_sessions assay_importers assay_store assay_syntax
                   PRIVATE vendor::toml)
assay_layer(server PUBLIC assay_engine assay_report)
assay_layer(cli PUBLIC assay_server assay_smoke PRIVATE vendor::cli11)
foreach(target assay_cli assay_server assay_vscode assay_ecosystems_dotnet)
  target_compile_definitions(${target} PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
endforeach()

# These hold a large library or generated text, which an edit to a neighbour should not compile again.
set_source_files_properties(
  base/fmt_library.cpp base/text/json.cpp cli/options.cpp engine/workspace/config.cpp model/bench/statistics.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/runtime_files.cpp ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/fork_library_bytes.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# dtl 1.20 has a const member that assigns. Nothing calls it, but Clang 19 refuses it on sight.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  set_source_files_properties(report/run/diff.cpp PROPERTIES COMPILE_OPTIONS
                              "-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20")
endif()

set(runtime ${PROJECT_SOURCE_DIR}/runtime)
set(profiles ${PROJECT_SOURCE_DIR}/profiles)
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${runtime}/*js
     ${runtime}/*.css ${runtime}/*.html ${runtime}/*.go ${runtime}/*.cs ${runtime}/*.proj
     ${runtime}/*.targets ${profiles}/*.cjs ${profiles}/*.json)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT runtime_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}"
          -DOUTPUT=runtime_files.cpp -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  VERBATIM)
target_sources(assay_sessions PRIVATE runtime_files.cpp)

# It goes into users' programs, so it needs only the C library, and its initialiser runs first.
add_library(forks MODULE base/linux/preload/main.cpp base/linux/preload/probe.cpp)
target_include_directories(forks PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(forks PRIVATE -O2 -fno-exceptions -fno-threadsafe-statics -fno-sanitize=all
                                     -fvisibility=hidden)
target_link_options(forks PRIVATE -s -fno-sanitize=all -Wl,-z,initfirst,-z,now,--as-needed)
add_custom_command(
  OUTPUT fork_library_bytes.cpp
  COMMAND ${CMAKE_COMMAND} -DFILE=$<TARGET_FILE:forks> -DOUTPUT=fork_library_bytes.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/EmbedBytes.cmake
  DEPENDS forks ${PROJECT_SOURCE_DIR}/cmake/EmbedBytes.cmake
  VERBATIM)
target_sources(assay_base PRIVATE fork_library_bytes.cpp)

add_executable(precompile smoke/sandbox/main.cpp smoke/sandbox/bytecode.cpp)
target_link_libraries(precompile PRIVATE assay_sessions quickjs)
add_custom_command(OUTPUT precompiled.cpp COMMAND precompile precompiled.cpp DEPENDS precompile)
target_sources(assay_smoke PRIVATE precompiled.cpp)

add_executable(assay cli/main.cpp)
target_link_libraries(assay PRIVATE assay_cli)
set_target_properties(assay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS assay)

# What is installed and packaged: with the C library in it, it starts on any Linux. The tests keep
# the other, into which they can preload faults.
add_executable(assay_static cli/main.cpp)
target_link_libraries(assay_static PRIVATE assay_cli)
target_link_options(assay_static PRIVATE -static)
set_target_properties(assay_static PROPERTIES OUTPUT_NAME assay RUNTIME_OUTPUT_DIRECTORY
                                                                ${PROJECT_BINARY_DIR}/static)
