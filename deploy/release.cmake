# Settings for a program that will run on other machines: cmake -C deploy/release.cmake ...
set(RADIALD_ALL_GPUS ON CACHE BOOL "" FORCE)
# What Debian builds its own network services with.
set(CMAKE_C_FLAGS "-fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2" CACHE STRING "" FORCE)
set(CMAKE_EXE_LINKER_FLAGS "-Wl,-z,relro,-z,now" CACHE STRING "" FORCE)
