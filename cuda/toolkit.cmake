# Asks nvcc and the driver what can be built, and for which GPUs.

# Sets `result` to why `nvcc` cannot build the back end, or to nothing if it can.
function(cuda_toolkit_problem nvcc result)
    set(oldest 11.8)
    execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
    string(REGEX MATCH "release ([0-9.]+)" release "${banner}")
    set(problem "")
    if(NOT release)
        set(problem "${nvcc} does not tell its version")
    elseif(CMAKE_MATCH_1 VERSION_LESS oldest)
        set(problem "${nvcc} is ${release}, and ${oldest} or later is needed")
    else()
        # A toolkit also refuses a host compiler that is newer than itself, and its headers may
        # clash with a newer C library's. Only compiling shows that; preprocessing does not.
        if(CMAKE_CUDA_HOST_COMPILER)
            set(host -ccbin ${CMAKE_CUDA_HOST_COMPILER})
        elseif(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
            set(host -ccbin $ENV{CUDAHOSTCXX})
        endif()
        separate_arguments(flags UNIX_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
        set(probe ${CMAKE_CURRENT_BINARY_DIR}/toolkit_probe)
        file(WRITE ${probe}.cu "#include <cmath>\n__global__ void probe(double *v) { *v = cos(*v); }\n")
        execute_process(COMMAND ${nvcc} ${host} ${flags} -std=c++17 -c ${probe}.cu -o ${probe}.o
            RESULT_VARIABLE failed OUTPUT_VARIABLE complaint ERROR_VARIABLE complaint)
        file(REMOVE ${probe}.cu ${probe}.o)
        if(failed)
            set(problem "${nvcc} cannot compile here: ${complaint}")
        endif()
    endif()
    set(${result} "${problem}" PARENT_SCOPE)
endfunction()

# Sets `result` to a value for CMAKE_CUDA_ARCHITECTURES: machine code for this machine's GPUs, or for
# each family from Turing on if it has none or `all_gpus` is true. PTX alone would not do, since a
# driver that is older than the toolkit refuses it.
function(cuda_architectures nvcc all_gpus result)
    execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE listed)
    string(REGEX MATCHALL "[0-9]+" listed "${listed}")
    list(SORT listed COMPARE NATURAL)

    set(gpus "")
    if(NOT all_gpus)
        execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
            RESULT_VARIABLE failed OUTPUT_VARIABLE capabilities ERROR_QUIET)
        if(NOT failed)
            string(REGEX MATCHALL "[0-9]+\\.[0-9]" gpus "${capabilities}")
            string(REPLACE "." "" gpus "${gpus}")
        endif()
    endif()
    if(NOT gpus)
        set(gpus 75 80 90 100 120)
    endif()

    # Machine code also runs on the later minor versions of its major version.
    set(targets "")
    foreach(gpu IN LISTS gpus)
        math(EXPR family "${gpu} / 10 * 10")
        set(nearest "")
        foreach(known IN LISTS listed)
            if(known GREATER_EQUAL 75 AND known GREATER_EQUAL family AND known LESS_EQUAL gpu)
                set(nearest ${known}-real)
            endif()
        endforeach()
        list(APPEND targets ${nearest})
    endforeach()
    list(REMOVE_DUPLICATES targets)
    # PTX, for a GPU that is newer than the toolkit or was put in later.
    set(${result} ${targets} 75-virtual PARENT_SCOPE)
endfunction()
