# Chooses the CUDA toolkit: the caller's, an installed one, or a pinned one made from NVIDIA's wheels.
#
# The pinned one comes in parts, each a file in scripts/requirements and each fetched at first need: cuda for every
# build, cuda-blas where there is a driver, and cuda-tools for the tests.

readonly PINNED_CUDA=$TOOLCHAIN/cuda
readonly OLDEST_CUDA=$TOOLCHAIN/cuda-oldest
CUDA_REQUIREMENTS=$ROOT/scripts/requirements
[[ $HOSTTYPE != aarch64 ]] || CUDA_REQUIREMENTS+=/linux-aarch64
readonly CUDA_REQUIREMENTS
declare -rA CUDA_PARTS=(
  ['cuda']="CUDA's headers and compiler (137 MB)"
  ['cuda-blas']='cuBLAS (423 MB)'
  ['cuda-tools']="CUDA's tools for the tests (37 MB)"
)

# Its kernel module, WSL's library, or a library that the loader would find.
has_nvidia_driver() {
  local folder folders
  IFS=: read -ra folders <<<"/usr/lib/wsl/lib:${LD_LIBRARY_PATH:-}"
  for folder in "${folders[@]}"; do
    [[ ! -e $folder/libcuda.so.1 ]] || return 0
  done
  [[ -e /proc/driver/nvidia/version || $(PATH=$PATH:/sbin ldconfig -p 2>/dev/null) == *libcuda.so.1* ]]
}

# has_cuda_library FOLDER NAME
has_cuda_library() {
  local found=("$1"/lib{,64}/"lib$2".so.1[23])
  ((${#found[@]} > 0))
}

is_usable_toolkit() {
  [[ -e $1/include/nvrtc.h ]] && has_cuda_library "$1" nvrtc &&
    grep -Eqs '^#define CUDA_VERSION +1[23][0-9]{3}' "$1/include/cuda.h" &&
    { has_cuda_library "$1" cublas || ! has_nvidia_driver; }
}

# Prints the toolkit's folder. The pinned one may have yet to be fetched.
find_cuda() {
  local folder
  if [[ -n ${BELAY_CUDA_PATH:-} ]]; then
    realpath -ms "$BELAY_CUDA_PATH"
    return 0
  fi
  for folder in "${CUDA_HOME:-}" /usr/local/cuda /usr/local/cuda-13* /usr/local/cuda-12* /opt/cuda; do
    if [[ -n $folder ]] && is_usable_toolkit "$folder"; then
      realpath -s "$folder"
      return 0
    fi
  done
  echo "$PINNED_CUDA"
}

has_cuda_part() {
  cmp -s "$CUDA_REQUIREMENTS/$1.txt" "$PINNED_CUDA/$1.txt"
}

# require_cuda_part PART: a toolkit other than the pinned one is left as it is.
require_cuda_part() {
  if [[ $BELAY_CUDA_PATH == "$PINNED_CUDA" ]] && ! has_cuda_part "$1"; then
    require_packages python3-venv
    with_lock set-up fetch_cuda_part "$1" >&2
  fi
}

# Exports BELAY_CUDA_PATH.
require_cuda() {
  BELAY_CUDA_PATH=$(find_cuda)
  export BELAY_CUDA_PATH
  require_cuda_part cuda
  if has_nvidia_driver; then
    require_cuda_part cuda-blas
  fi
  is_usable_toolkit "$BELAY_CUDA_PATH" || die "$BELAY_CUDA_PATH is not a CUDA 12 or 13 toolkit with headers, NVRTC" \
    "and, for a GPU, cuBLAS; correct or unset BELAY_CUDA_PATH"
}

# fetch_wheels REQUIREMENTS FOLDER [PIP OPTION...]: unpacks them into FOLDER/wheels.
fetch_wheels() {
  rm -rf "$2"
  python3 -m venv "$2/venv"
  TMPDIR=$2 "$2/venv/bin/pip" install --disable-pip-version-check --no-deps --no-compile --only-binary :all: \
    --require-hashes --requirement "$1" --target "$2/wheels" "${@:3}"
}

# CUDA 12's wheels each have a folder of their own, which are merged into one toolkit.
fetch_oldest_cuda() {
  local requirements=$ROOT/scripts/requirements/cuda-oldest.txt work=$OLDEST_CUDA.partial
  ! cmp -s "$requirements" "$OLDEST_CUDA/cuda-oldest.txt" || return 0
  say "fetching CUDA 12.0 (65 MB) into $OLDEST_CUDA, once"
  fetch_wheels "$requirements" "$work" || die "could not fetch CUDA 12.0; try again"
  rm -rf "$OLDEST_CUDA"
  mkdir "$OLDEST_CUDA"
  cp --archive --link --force "$work"/wheels/nvidia/*/{include,lib} "$OLDEST_CUDA"
  cp "$requirements" "$OLDEST_CUDA"
  rm -rf "$work"
}

# A part counts as present once its requirements are copied in, which comes last, so an interrupted fetch starts again.
fetch_cuda_part() {
  ! has_cuda_part "$1" || return 0
  say "fetching ${CUDA_PARTS[$1]} into $PINNED_CUDA, once"

  local requirements=$CUDA_REQUIREMENTS/$1.txt work=$PINNED_CUDA.partial
  local part=$work/wheels/nvidia/cu13
  fetch_wheels "$requirements" "$work" ||
    die "could not fetch ${CUDA_PARTS[$1]}; try again, or install CUDA 12 or 13 and set BELAY_CUDA_PATH to its folder"

  # Wheels cannot hold symbolic links, and linkers look for the unversioned names.
  local library
  for library in "$part"/lib/*.so.*; do
    ln -sf "${library##*/}" "${library%.so.*}.so"
  done

  # The other parts go with the release that they were added to.
  if [[ $1 == cuda && -e $PINNED_CUDA ]]; then
    mv -T "$PINNED_CUDA" "$work/replaced"
  fi
  cp --archive --link --remove-destination -T "$part" "$PINNED_CUDA"
  cp "$requirements" "$PINNED_CUDA"
  rm -rf "$work"
}
