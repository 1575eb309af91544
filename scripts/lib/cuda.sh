# Chooses the CUDA toolkit: the caller's, an installed one, or a pinned one made from NVIDIA's wheels.

readonly PINNED_CUDA=$TOOLCHAIN/cuda
readonly CUDA_REQUIREMENTS=$ROOT/scripts/requirements/cuda.txt

is_usable_toolkit() {
  local nvrtc=("$1"/lib{,64}/libnvrtc.so.1[23]) cublas=("$1"/lib{,64}/libcublas.so.1[23])
  [[ -e $1/include/nvrtc.h && -e $1/include/cublas_v2.h ]] &&
    ((${#nvrtc[@]} > 0 && ${#cublas[@]} > 0)) &&
    grep -Eqs '^#define CUDA_VERSION +1[23][0-9]{3}' "$1/include/cuda.h"
}

is_pinned_toolkit_current() {
  cmp -s "$CUDA_REQUIREMENTS" "$PINNED_CUDA/requirements.txt"
}

# Prints the folder of a toolkit that is ready for use, and fails if one has to be fetched.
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
  is_pinned_toolkit_current && echo "$PINNED_CUDA"
}

# Exports BELAY_CUDA_PATH.
require_cuda() {
  local folder
  if ! folder=$(find_cuda); then
    with_lock set-up fetch_pinned_toolkit >&2
    folder=$PINNED_CUDA
  fi
  is_usable_toolkit "$folder" ||
    die "$folder is not a CUDA 12 or 13 toolkit with headers, NVRTC and cuBLAS; correct or unset BELAY_CUDA_PATH"
  export BELAY_CUDA_PATH=$folder
}

# The toolkit is assembled aside and renamed into place, so an interrupted fetch never leaves half of one.
fetch_pinned_toolkit() {
  ! is_pinned_toolkit_current || return 0
  say "no CUDA toolkit is installed; fetching one into $PINNED_CUDA (a 650 MB download, once)"

  local work=$PINNED_CUDA.partial
  local toolkit=$work/wheels/nvidia/cu13
  rm -rf "$work"
  python3 -m venv "$work/venv"
  TMPDIR=$work "$work/venv/bin/pip" install --disable-pip-version-check --no-deps --no-compile --only-binary :all: \
    --require-hashes --requirement "$CUDA_REQUIREMENTS" --target "$work/wheels" ||
    die "could not fetch the CUDA toolkit; try again, or install CUDA 12 or 13 and set BELAY_CUDA_PATH to its folder"

  # Wheels cannot hold symbolic links, and linkers look for the unversioned names.
  local library
  for library in "$toolkit"/lib/*.so.*; do
    ln -sf "${library##*/}" "${library%.so.*}.so"
  done
  cp "$CUDA_REQUIREMENTS" "$toolkit/requirements.txt"

  [[ ! -e $PINNED_CUDA ]] || mv -T "$PINNED_CUDA" "$work/replaced"
  mv -T "$toolkit" "$PINNED_CUDA"
  rm -rf "$work"
}
