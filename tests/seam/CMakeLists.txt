# radiald-seam is radiald with calls diverted by the linker, so the product has no hooks for tests.
add_executable(radiald-seam ${PROJECT_SOURCE_DIR}/server/main.c seam/faults.c seam/host.c)
set(diverted malloc calloc realloc strdup mmap engine_open engine_lost render_image
    request_prepare source_decode shape_trace cancel_check queue_supervise cuda_backend_open)
if(RADIALD_HAVE_CUDA)
    target_sources(radiald-seam PRIVATE seam/device.cu)
    list(APPEND diverted cudaMalloc cudaHostAlloc cudaFreeHost cudaLaunchKernel)
endif()
list(TRANSFORM diverted PREPEND "LINKER:--wrap=")
target_link_options(radiald-seam PRIVATE ${diverted})
target_link_libraries(radiald-seam PRIVATE radial)
set_target_properties(radiald-seam PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
