# One target for each layer. tests/unit/layers_test.cpp checks what each may include.
function(assay_layer folder)
  string(REPLACE / _ name assay_${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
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
                 PRIVATE vendor::json vendor::minizip vendor::re2 vendor::uv vendor::xxhash)
assay_layer(model PUBLIC assay_base PRIVATE vendor::boost_math)
assay_layer(readers PUBLIC assay_model PRIVATE vendor::pugixml)
assay_layer(syntax PUBLIC assay_base tree_sitter)
assay_layer(store PUBLIC assay_model PRIVATE vendor::sqlite)
assay_layer(hosts PUBLIC assay_model)
assay_layer(hosts/node PUBLIC assay_model)
assay_layer(hosts/vscode PUBLIC assay_hosts assay_hosts_node)
assay_layer(hosts/realm PUBLIC assay_hosts PRIVATE quickjs)
assay_layer(hosts/smoke PUBLIC assay_hosts_realm assay_hosts_vscode)
assay_layer(adapters/go PUBLIC assay_hosts assay_hosts_node assay_syntax PRIVATE vendor::yaml)
assay_layer(adapters/cmake PUBLIC assay_model)
assay_layer(adapters/dotnet PUBLIC assay_hosts PRIVATE assay_readers vendor::pugixml)
assay_layer(adapters/javascript PUBLIC assay_model assay_syntax PRIVATE assay_hosts_vscode)
assay_layer(adapters/smoke PUBLIC assay_hosts_smoke)
assay_layer(adapters PUBLIC assay_model
                     PRIVATE assay_adapters_go assay_adapters_cmake assay_adapters_dotnet
                             assay_adapters_javascript assay_adapters_smoke)
assay_layer(engine PUBLIC assay_adapters assay_hosts_smoke assay_readers assay_store assay_syntax
                   PRIVATE vendor::toml)
assay_layer(report PUBLIC assay_model PRIVATE assay_hosts vendor::pugixml)
assay_layer(server PUBLIC assay_engine assay_report)
assay_layer(cli PUBLIC assay_server PRIVATE vendor::cli11)
foreach(target assay_cli assay_server assay_hosts_vscode assay_adapters_dotnet)
  target_compile_definitions(${target} PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
endforeach()

# These hold a large library or generated text, which an edit to a neighbour should not compile again.
set_source_files_properties(
  base/fmt_library.cpp base/json.cpp cli/options.cpp engine/config.cpp model/statistics.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/runtime_files.cpp ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(runtime ${PROJECT_SOURCE_DIR}/runtime)
set(profiles ${PROJECT_SOURCE_DIR}/profiles)
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${runtime}/*js
     ${runtime}/*.css ${runtime}/*.go ${runtime}/*.cs ${runtime}/*.proj ${runtime}/*.targets
     ${profiles}/*.cjs ${profiles}/*.json)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT runtime_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}"
          -DOUTPUT=runtime_files.cpp -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  VERBATIM)
target_sources(assay_hosts PRIVATE runtime_files.cpp)

add_executable(precompile hosts/realm/main.cpp hosts/realm/bytecode.cpp)
target_link_libraries(precompile PRIVATE assay_hosts quickjs)
add_custom_command(OUTPUT precompiled.cpp COMMAND precompile precompiled.cpp DEPENDS precompile)
target_sources(assay_hosts_realm PRIVATE precompiled.cpp)

add_executable(assay cli/main.cpp)
target_link_libraries(assay PRIVATE assay_cli)
set_target_properties(assay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS assay)
