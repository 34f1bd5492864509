# The core library, its unit tests and its fuzzers. Makefile.pgxs builds the extension.
cmake_minimum_required(VERSION 3.25)
project(starql LANGUAGES CXX)

option(STARQL_WERROR "Treat warnings as errors" OFF)
option(STARQL_SANITIZE "Build with sanitizers, and offer the libFuzzer targets (needs Clang)" OFF)
set(STARQL_CORE_ARCHIVE "" CACHE FILEPATH "Link the archive of `make core` instead of compiling one")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${STARQL_WERROR}>:-Werror>)
if(STARQL_SANITIZE)
    add_compile_options(-gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(Boost 1.81 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(packages REQUIRED IMPORTED_TARGET serd-0 expat fmt re2 icu-uc libcrypto)

add_library(starql_headers INTERFACE)
target_include_directories(starql_headers INTERFACE src)
target_link_libraries(starql_headers
                      INTERFACE Boost::headers nlohmann_json::nlohmann_json PkgConfig::packages)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB_RECURSE pg_sources CONFIGURE_DEPENDS src/pg/*.cpp)
list(REMOVE_ITEM core_sources ${pg_sources})

add_library(starql_core STATIC EXCLUDE_FROM_ALL ${core_sources})
target_link_libraries(starql_core PUBLIC starql_headers)
if(STARQL_SANITIZE)
    target_compile_options(starql_core PRIVATE -O1)
    # No fuzzer reaches the engine, whose tests would only be slowed by counting its branches.
    list(FILTER core_sources EXCLUDE REGEX "/src/engine/")
    set_source_files_properties(${core_sources} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()

if(STARQL_CORE_ARCHIVE)
    add_library(starql::core STATIC IMPORTED)
    set_target_properties(starql::core PROPERTIES IMPORTED_LOCATION ${STARQL_CORE_ARCHIVE})
    target_link_libraries(starql::core INTERFACE starql_headers)
    # Inline code must agree with the archive's.
    target_compile_definitions(starql::core INTERFACE NDEBUG)
else()
    add_library(starql::core ALIAS starql_core)
endif()

# Never built: it gives clang-tidy and editors the commands for src/pg.
find_program(PG_CONFIG pg_config)
if(PG_CONFIG)
    execute_process(COMMAND ${PG_CONFIG} --includedir-server OUTPUT_VARIABLE server_headers
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    add_library(starql_pg OBJECT EXCLUDE_FROM_ALL ${pg_sources})
    target_include_directories(starql_pg SYSTEM PRIVATE ${server_headers})
    target_link_libraries(starql_pg PRIVATE starql_headers)
endif()

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Random cases and their expected answers, for both kinds of tests. The search for answers is slow.
set(engine_tests ${PROJECT_SOURCE_DIR}/tests/unit/engine)
set(search_sources ${engine_tests}/lars_answers.cpp ${engine_tests}/lars_truth.cpp)
set_source_files_properties(${search_sources} PROPERTIES COMPILE_OPTIONS -O2)
file(GLOB generator_sources CONFIGURE_DEPENDS ${engine_tests}/*_generator.cpp ${search_sources}
     ${engine_tests}/lars_case.cpp ${engine_tests}/lars_oracle.cpp)
add_library(generators STATIC ${generator_sources})
target_include_directories(generators PUBLIC tests/unit)
target_link_libraries(generators PUBLIC starql::core rapidcheck)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/unit/*.cpp)
list(REMOVE_ITEM test_sources ${generator_sources})
add_executable(unit_tests ${test_sources})
target_link_libraries(unit_tests PRIVATE generators GTest::gmock GTest::gtest_main)

# It needs a server with the extension, which `scripts/test property` provides.
pkg_check_modules(libpq REQUIRED IMPORTED_TARGET libpq)
file(GLOB property_sources CONFIGURE_DEPENDS tests/property/*.cpp)
add_executable(property_tests EXCLUDE_FROM_ALL ${property_sources})
target_link_libraries(property_tests PRIVATE generators GTest::gtest_main PkgConfig::libpq)

enable_testing()
add_test(NAME unit COMMAND unit_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# `scripts/fuzz` builds these. Without STARQL_SANITIZE they exist only for clang-tidy.
file(GLOB fuzzer_sources CONFIGURE_DEPENDS tests/fuzz/*.cpp)
foreach(source IN LISTS fuzzer_sources)
    cmake_path(GET source STEM fuzzer)
    add_executable(${fuzzer} EXCLUDE_FROM_ALL ${source})
    target_include_directories(${fuzzer} PRIVATE tests/unit)
    target_link_libraries(${fuzzer} PRIVATE starql::core)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()
