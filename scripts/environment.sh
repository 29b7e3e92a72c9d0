# Shell functions that ./run and .ci/run share. Set `root` to the checkout before sourcing this file.

readonly pixi_version=0.69
readonly least_driver=580     # what CUDA 13 needs
readonly least_capability=7.5 # the oldest GPU that CUDA 13 builds for
readonly tools=${XDG_CACHE_HOME:-$HOME/.cache}/gradina/pixi

# The CUDA builds of LibTorch and COLMAP also run without a driver, so let pixi install them anywhere.
export CONDA_OVERRIDE_CUDA=13.0
export CCACHE_BASEDIR=$root

get_pixi() {
    PATH=$tools/bin:$PATH
    if command -v pixi >/dev/null; then return; fi
    echo "Installing pixi into $tools" >&2
    local installer
    if installer=$(command -v micromamba || command -v mamba || command -v conda); then
        "$installer" create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge "pixi=$pixi_version" >&2
    else
        curl --fail --silent --show-error --location https://pixi.sh/install.sh |
            PIXI_HOME=$tools PIXI_VERSION=v$pixi_version.0 PIXI_NO_PATH_UPDATE=1 bash >&2
    fi
}

at_least() { [[ $(printf '%s\n' "$1" "$2" | sort --version-sort | head -n 1) == "$2" ]]; }

ask_driver() { nvidia-smi --query-gpu="$1" --format=csv,noheader 2>/dev/null | sort --version-sort | tail -n 1; }

# Prints "cuda" or "cpu". GRADINA_BUILD=cpu or GRADINA_BUILD=cuda overrides the choice.
choose_flavour() {
    local driver capability reason
    if [[ -n ${GRADINA_BUILD-} ]]; then
        echo "$GRADINA_BUILD"
        return
    elif ! driver=$(ask_driver driver_version) || [[ -z $driver ]]; then
        reason="no NVIDIA driver was found"
    elif ! at_least "$driver" $least_driver; then
        reason="the NVIDIA driver is $driver, and CUDA 13 needs $least_driver or later"
    elif ! capability=$(ask_driver compute_cap) || ! at_least "$capability" $least_capability; then
        reason="the GPU has compute capability $capability, and CUDA 13 needs $least_capability or later"
    else
        echo cuda
        return
    fi
    echo "Using the CPU build: $reason." >&2
    echo cpu
}

install_environments() {
    local name stamp
    for name in "$@"; do
        stamp=$root/.pixi/envs/$name/.installed
        if [[ $stamp -nt $root/pixi.toml ]]; then continue; fi
        pixi install --manifest-path "$root/pixi.toml" --environment "$name" >&2
        touch "$stamp"
    done
}

# in_environment NAME COMMAND...: the command's arguments are passed on as they are, not through pixi's task shell.
in_environment() (
    set +u
    eval "$(pixi shell-hook --as-is --manifest-path "$root/pixi.toml" --environment "$1" --shell bash)"
    "${@:2}"
)

configure() {
    local folder=$root/build/$1 nvcc=$root/.pixi/envs/nvcc/bin cuda=()
    if [[ $1 == cuda ]]; then
        install_environments nvcc
        cuda=(-DGRADINA_CUDA=ON -DCMAKE_CUDA_COMPILER="$nvcc/nvcc" -DCMAKE_CUDA_HOST_COMPILER="$nvcc/x86_64-conda-linux-gnu-g++")
    fi
    if [[ $folder/build.ninja -nt $root/pixi.toml ]]; then return; fi
    in_environment "$1" cmake --fresh -S "$root" -B "$folder" -G Ninja --log-level=WARNING \
        -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "${cuda[@]}" >&2
}

# build FLAVOUR TARGET...
build() {
    configure "$1"
    in_environment "$1" cmake --build "$root/build/$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:2}" |
        sed --unbuffered '/^ninja: no work to do/d; /Re-checking globbed/d' >&2
}

get_pixi
