option(RADIALD_FUZZ "Build the libFuzzer targets; needs clang and RADIALD_SANITIZE" OFF)

if(RADIALD_FUZZ)
    if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
        message(FATAL_ERROR "RADIALD_FUZZ needs clang: use tests/fuzz/run.sh")
    endif()
    # Instrumented loops cannot be vectorised, and clang would say so for each.
    target_compile_options(radial PRIVATE
        "$<$<COMPILE_LANGUAGE:C>:-fsanitize=fuzzer-no-link;-Wno-pass-failed>")
    target_link_options(radial INTERFACE -fsanitize=fuzzer-no-link)
endif()

# The targets are declared either way, so that clang-tidy knows how their files are compiled.
# Each fuzz_*.c is a target; the other files are what they share.
file(GLOB fuzz_support CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
list(FILTER fuzz_support EXCLUDE REGEX "/fuzz_[^/]*$")
add_library(fuzz_support STATIC EXCLUDE_FROM_ALL
    ${fuzz_support} ${CMAKE_CURRENT_LIST_DIR}/../unit/tape_check.c)
target_include_directories(fuzz_support PUBLIC ${CMAKE_CURRENT_LIST_DIR}/../unit)
target_link_libraries(fuzz_support PUBLIC radial z png)

file(GLOB fuzzers CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/fuzz_*.c)
foreach(source IN LISTS fuzzers)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${name} PRIVATE fuzz_support)
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
