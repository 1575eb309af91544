# Runs Arm's programs under qemu, which cannot start one from another.

readonly ARM_JAVA=$TOOLCHAIN/java-$OLDEST_JDK-arm
readonly ARM_CUDA=$TOOLCHAIN/cuda-arm/nvidia/cu13

set_up_arm() {
  require_packages qemu-user python3-venv
  with_lock set-up fetch_cuda_for arm manylinux2014_aarch64 >&2
  with_lock set-up fetch_arm_java >&2
}

# Debian's. The C and C++ libraries are the cross-compiler's.
fetch_arm_java() {
  local work=$ARM_JAVA.partial file link
  [[ ! -e $ARM_JAVA ]] || return 0
  say "fetching Java $OLDEST_JDK for Arm into $ARM_JAVA, once"
  rm -rf "$work"
  private_apt "$work" deb arm64 download "openjdk-$OLDEST_JDK-jre-headless" zlib1g ||
    die "could not fetch Java for Arm, which takes Debian 12; try again"
  for file in "$work"/*.deb; do
    dpkg-deb --extract "$file" "$work/root"
  done
  # Its settings are links into /etc.
  while read -r link; do
    ln -sfrT "$work/root$(readlink "$link")" "$link"
  done < <(find "$work/root" -lname '/*')
  mv -T "$work/root" "$ARM_JAVA"
  rm -rf "$work"
}

with_arm_running() {
  "$@"
}

# on_arm CARD PROGRAM [ARGUMENT...]
on_arm() {
  local fake=$BUILD/arm/lib/fake-cuda search=$ARM_CUDA
  [[ $1 == cpu ]] || search=$fake:$fake/compilers:$search
  # The default processor signs every return address, which is very slow to emulate.
  BELAY_CUDA_PATH=$search BELAY_CACHE_DIR=$BUILD/arm/kernel-cache on_device "$1" qemu-aarch64 -cpu neoverse-n1 \
    -L /usr/aarch64-linux-gnu -E "LD_LIBRARY_PATH=$ARM_CUDA/lib:$ARM_JAVA/lib/aarch64-linux-gnu" "${@:2}"
}

# program_on_arm CARD NAME [ARGUMENT...]
program_on_arm() {
  on_arm "$1" "$BUILD/arm/bin/$2" "${@:3}"
}

# java_on_arm CARD CLASS_PATH [ARGUMENT...]
java_on_arm() {
  on_arm "$1" "$ARM_JAVA/usr/lib/jvm/java-$OLDEST_JDK-openjdk-arm64/bin/java" -ea -XX:TieredStopAtLevel=1 \
    -XX:+UseSerialGC -cp "${@:2}"
}
