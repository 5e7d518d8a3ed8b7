#!/usr/bin/env bash
# Installs the packages that are missing, then runs the stages named, or all of them.
#
#   tests/run.sh [STAGE...]
#
#   lint     every linter
#   release  the build that users get, with CUDA if nvcc is there, and the unit tests against it
#   unit     the unit tests under ASan and UBSan, in a build that has no nvcc
#   api      the API and browser tests against that build
#   threads  the service tests under TSan
#   fuzz     each fuzzer, briefly and with a fixed seed
#   gpu      if there is one: the kernels under compute-sanitizer, and the API tests on it
#
# lint and release run at the lowest priority beside the others, on the time that those leave idle.
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.."

all_stages=(lint release unit api threads fuzz gpu)
# Debian's modules serve this interpreter, which may not be the first on PATH.
python=${PYTHON:-/usr/bin/python3}
cores=$(nproc)
skipped=77

install_packages() {
    local packages=(
        clang clang-format clang-tidy shellcheck black flake8 mypy
        libcmocka-dev libpng-dev zlib1g-dev pngcheck curl
        python3-{pytest,pytest-xdist,numpy,scipy,pil,opencv,astropy,tifffile,yaml,jsonschema}
        python3-{matplotlib,requests,shapely,pyproj,skimage} librsvg2-bin gdal-bin imagemagick
    )
    # Debian's packages conflict with a Node.js from elsewhere, which brings its own npm.
    command -v npm >/dev/null || packages+=(nodejs npm)
    # Ubuntu has Chromium only as a snap, and its 22.04 has clang's run-time libraries in clang.
    if ! grep -qs ubuntu /etc/os-release; then
        packages+=(chromium chromium-driver python3-selenium)
    fi
    if ! grep -qs jammy /etc/os-release; then
        packages+=(libclang-rt-dev)
    fi
    deploy/install-packages.sh "${packages[@]}"
}

# Where promtool has no package of its own, it is unpacked from Prometheus's. Installing that one
# would start a server.
install_promtool() {
    PATH=$PATH:$PWD/build/tools/usr/bin
    ! command -v promtool >/dev/null || return 0
    rm -rf build/tools
    mkdir -p build/tools
    (
        cd build/tools
        apt-get -qq download promtool 2>/dev/null || apt-get -qq download prometheus
        dpkg-deb --fsys-tarfile ./*.deb | tar --extract ./usr/bin/promtool && rm ./*.deb
    )
}

# configure NAME OPTION...: sets up build/NAME.
configure() {
    cmake -S . -B "build/$1" -G Ninja -DRADIALD_WERROR=ON -DRADIALD_TESTS=ON "${@:2}"
}

# build NAME [TARGET...]
build() {
    ninja -C "build/$1" -j "$cores" "${@:2}"
}

build_release() {
    # One architecture, whose PTX runs on any later GPU.
    configure release -DCMAKE_CUDA_ARCHITECTURES=75 && build release
}

build_sanitized() {
    configure asan -DRADIALD_SANITIZE=address,undefined -DCMAKE_C_FLAGS_RELEASE=-O1 \
        -DCMAKE_CUDA_COMPILER=NOTFOUND && build asan
}

unit_tests() {
    ctest --test-dir "build/$1" --parallel "$cores" --output-on-failure --no-tests=error
}

# api_tests NAME OPTION...
api_tests() {
    "$python" -m pytest -q --numprocesses "$cores" --maxprocesses 4 --durations 5 \
        --program="build/$1/radiald" "${@:2}" tests/api
}

stage_lint() {
    tests/lint.sh
}

stage_release() {
    build_release && unit_tests release
}

stage_unit() {
    build_sanitized && unit_tests asan
}

stage_api() {
    install_promtool && build_sanitized && api_tests asan --backend=cpu
}

stage_threads() {
    configure tsan -DRADIALD_SANITIZE=thread -DCMAKE_C_FLAGS_RELEASE=-O1 -DRADIALD_CUDA=OFF &&
        build tsan radiald radiald-seam && api_tests tsan --backend=cpu -m service
}

stage_fuzz() {
    tests/fuzz/run.sh
}

stage_gpu() {
    nvidia-smi --list-gpus 2>/dev/null || return "$skipped"
    build_release || return
    local kernels=(build/release/tests/test_backends cuda) tool
    local -x RADIALD_TEST_GPU=required PATH=$PATH:/usr/local/cuda/bin
    "${kernels[@]}" || return
    if command -v compute-sanitizer >/dev/null; then
        for tool in memcheck racecheck synccheck initcheck; do
            compute-sanitizer --tool "$tool" --error-exitcode 1 "${kernels[@]}" || return
        done
    else
        echo "skipped: no compute-sanitizer"
    fi
    # On both back ends, since some tests compare the two.
    api_tests release
}

stages=("${@:-${all_stages[@]}}")
for stage in "${stages[@]}"; do
    if ! declare -F "stage_$stage" >/dev/null; then
        echo "usage: tests/run.sh [STAGE...], where a stage is one of: ${all_stages[*]}" >&2
        exit 2
    fi
done
install_packages

# run_stage STAGE: leaves its output in build/logs/STAGE, and its line of the summary beside that.
run_stage() {
    local code=0 seconds result TIMEFORMAT='%0R, %0U, %0S'
    printf '\n== %s\n' "$1"
    { seconds=$({ time "stage_$1" 2>&1 3>&- | tee "build/logs/$1" >&3; } 2>&1) || code=$?; } 3>&1
    case $code in
    0) result=passed ;;
    "$skipped") result=skipped ;;
    *) result=FAILED ;;
    esac
    printf '%-8s %-8s %s\n' "$1" "$result" "$seconds" >"build/logs/$1.result"
}

# Ctrl-C does not reach the background, so each job there has a process group that can be ended.
stop_background() {
    local job
    for job in $(jobs -p); do
        kill -- "-$job" 2>/dev/null || true # it may have ended
    done
}

# Every stage runs even after a failure, so that one run shows all that is wrong.
rm -rf build/logs
mkdir -p build/logs
background=()
trap stop_background EXIT
for stage in "${stages[@]}"; do
    if [[ $stage =~ ^(lint|release)$ ]] && ((${#stages[@]} > 1)); then
        background+=("$stage")
        set -m
        (
            renice -n 19 -p $BASHPID || true
            run_stage "$stage"
        ) >/dev/null </dev/null &
        set +m
    else
        # This one uses the release build.
        [[ $stage != gpu ]] || wait
        run_stage "$stage"
    fi
done
wait
for stage in "${background[@]}"; do
    printf '\n== %s\n' "$stage"
    cat "build/logs/$stage"
done

failed=()
for stage in "${stages[@]}"; do
    grep -qsE ' (passed|skipped) ' "build/logs/$stage.result" || failed+=("$stage")
done
# A CI service may keep only the end of the output.
for stage in "${failed[@]}"; do
    printf '\n== %s failed. The end of build/logs/%s:\n' "$stage" "$stage"
    tail -n 40 "build/logs/$stage"
done
printf '\n%-8s %-8s %s\n' stage result 'seconds: elapsed, user, system'
(cd build/logs && cat "${stages[@]/%/.result}")
echo "$SECONDS seconds in all"
((${#failed[@]} == 0))
