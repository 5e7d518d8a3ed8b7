find_dependency(cmocka cmocka.h libcmocka-dev)
find_dependency(z zlib.h zlib1g-dev)
find_dependency(png png.h libpng-dev)

# Each unit/test_*.c is a program of its own; the other files there are what they share.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
file(GLOB unit_support CONFIGURE_DEPENDS unit/*.c)
list(FILTER unit_support EXCLUDE REGEX "/test_[^/]*$")
add_library(unit_support STATIC ${unit_support})
target_link_libraries(unit_support PUBLIC radial cmocka z png)
foreach(source IN LISTS unit_tests)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE unit_support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

if(RADIALD_HAVE_CUDA)
    add_library(pixel_as_cuda OBJECT unit/pixel_as_cuda.cu)
    target_link_libraries(pixel_as_cuda PRIVATE radial)
endif()

add_executable(time_render bench/time_render.c)
target_link_libraries(time_render PRIVATE radial)

include(seam/CMakeLists.txt)
include(fuzz/CMakeLists.txt)
