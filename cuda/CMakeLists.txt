# Adds the CUDA back end to the library where nvcc is to be had, and sets RADIALD_HAVE_CUDA.
set(RADIALD_HAVE_CUDA OFF)
if(RADIALD_CUDA AND NOT DEFINED CMAKE_CUDA_COMPILER)
    find_program(CMAKE_CUDA_COMPILER nvcc PATHS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(NOT RADIALD_CUDA OR NOT CMAKE_CUDA_COMPILER)
    message(STATUS "radiald: building without CUDA; only the CPU back end will be available")
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/toolkit.cmake)
cuda_toolkit_problem("${CMAKE_CUDA_COMPILER}" problem)
if(problem)
    message(WARNING "radiald: building without CUDA, for the CPU alone: ${problem}")
    return()
endif()
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    cuda_architectures("${CMAKE_CUDA_COMPILER}" ${RADIALD_ALL_GPUS} CMAKE_CUDA_ARCHITECTURES)
endif()
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
set(RADIALD_HAVE_CUDA ON)
message(STATUS "radiald: building the CUDA back end for ${CMAKE_CUDA_ARCHITECTURES}")

file(GLOB cuda_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cu)
target_sources(radial PRIVATE ${cuda_sources})
set_target_properties(radial PROPERTIES
    CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" CUDA_STANDARD 17)
target_compile_definitions(radial PUBLIC RADIALD_HAVE_CUDA)
target_compile_options(radial PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-Wall,-Wextra,-Wshadow,-fno-exceptions>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${RADIALD_WERROR}>>:--Werror=all-warnings>")
