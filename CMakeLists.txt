cmake_minimum_required(VERSION 3.22)
project(radiald VERSION 2.0.0 LANGUAGES C DESCRIPTION "Renders radial functions to images")

option(RADIALD_CUDA "Build the CUDA back end, if nvcc is found" ON)
option(RADIALD_ALL_GPUS "Build for every GPU that nvcc knows, not just this machine's" OFF)
option(RADIALD_TESTS "Build the tests and benchmarks" OFF)
option(RADIALD_WERROR "Treat warnings as errors" OFF)
set(RADIALD_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# No contraction: a fused multiply-add rounds differently, and the back ends must agree to the bit.
# The other flags change no result, and let loops over doubles be vectorised.
add_compile_options(
    "$<$<COMPILE_LANGUAGE:C>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-fopenmp-simd>"
    "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wvla;-Wformat=2>"
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wno-missing-field-initializers>"
    "$<$<AND:$<COMPILE_LANGUAGE:C>,$<BOOL:${RADIALD_WERROR}>>:-Werror>")
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
if(RADIALD_SANITIZE)
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:-g1;-fsanitize=${RADIALD_SANITIZE};-fno-sanitize-recover=all>")
    add_link_options(-fsanitize=${RADIALD_SANITIZE})
endif()

# Not pkg-config, which fails for libmicrohttpd where gnutls.pc is missing.
function(find_dependency name header package)
    find_path(${name}_INCLUDE ${header})
    find_library(${name}_LIBRARY ${name})
    if(NOT ${name}_INCLUDE OR NOT ${name}_LIBRARY)
        message(FATAL_ERROR "${header} or its library is missing: install ${package}, or use deploy/run.sh")
    endif()
    add_library(${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${name} INTERFACE ${${name}_INCLUDE})
    target_link_libraries(${name} INTERFACE ${${name}_LIBRARY})
endfunction()
find_dependency(microhttpd microhttpd.h libmicrohttpd-dev)
find_dependency(deflate libdeflate.h libdeflate-dev)
find_dependency(jansson jansson.h libjansson-dev)
find_dependency(xxhash xxhash.h libxxhash-dev)
find_dependency(nettle nettle/hmac.h nettle-dev)
find_dependency(expat expat.h libexpat1-dev)
find_dependency(isal isa-l/igzip_lib.h libisal-dev)
find_dependency(jpeg jpeglib.h libjpeg-dev)
find_dependency(tiff tiffio.h libtiff-dev)
find_path(stb_INCLUDE stb/stb_image_write.h REQUIRED)
find_package(Threads REQUIRED)

# Everything but the programs, so that the tests link what radiald links.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS server/*.c)
list(FILTER sources EXCLUDE REGEX "/server/(main\\.c|generators/.*)$")
add_library(radial STATIC ${sources})
target_include_directories(radial PUBLIC include server)
target_include_directories(radial SYSTEM PRIVATE ${stb_INCLUDE})
target_compile_definitions(radial PUBLIC RADIALD_VERSION="${PROJECT_VERSION}")
target_link_libraries(radial PUBLIC
    microhttpd deflate jansson xxhash nettle expat isal jpeg tiff Threads::Threads m)

# ETags are made from it.
target_link_options(radial PUBLIC LINKER:--build-id=sha1)

# stb's JPEG writer shifts bits off the top of an int.
set_source_files_properties(server/image/stb.c PROPERTIES COMPILE_OPTIONS "-fwrapv;-fno-sanitize=shift-base")
# These stand in for libm, whose last bits differ between processors anyway.
set_source_files_properties(server/cpu/eval/bessel.c server/cpu/eval/elementary.c
    PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

include(cuda/CMakeLists.txt)
include(server/playground/assets.cmake)

add_executable(radiald server/main.c)
target_link_libraries(radiald PRIVATE radial)
include(deploy/package.cmake)

if(RADIALD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
