# Settings for a program that will run on other machines: cmake -C deploy/release.cmake ...
# Machine code for each GPU from the T4 on, and PTX for those yet to come.
set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;86-real;89-real;90-real;100-real;120" CACHE STRING "" FORCE)
# What Debian builds its own network services with.
set(CMAKE_C_FLAGS "-fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2" CACHE STRING "" FORCE)
set(CMAKE_EXE_LINKER_FLAGS "-Wl,-z,relro,-z,now" CACHE STRING "" FORCE)
