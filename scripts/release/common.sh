# shellcheck shell=bash disable=SC2034
# Sourced by the scripts that check a release in bare systems. They run as root, on Debian 12.
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../common.sh"

release=$root/scripts/release
packages=$root/build/packages
version=$(sed -n 's/^project(lbp-workbench VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")
read -ra suites <<<"${SUITES:-bookworm trixie}"
system_libraries=/usr/lib/$(uname -m)-linux-gnu
video_libraries=("$system_libraries"/lib{avformat,swscale}.so)
compiled_in=(libeigen3-dev nlohmann-json3-dev libcli11-dev libboost-dev libstb-dev)

if ((EUID != 0)); then
  echo "Run this as root: it makes bare systems with debootstrap, and enters them." >&2
  exit 1
fi
install_packages debootstrap patchelf
mkdir -p "$packages"
scratch=$(mktemp -d "$root/build/scratch.XXXXXX")
trap 'rm -rf --one-file-system "$scratch"' EXIT

# bare_system SUITE [PLACE]: sets `system` to a copy of the smallest Debian, with the checks and the fixtures in /checks.
# A copy in PLACE is kept for the next run.
bare_system() {
  local pristine=$root/build/bare/$1
  if [[ ! -d $pristine ]]; then
    rm -rf "$pristine.part"
    debootstrap --variant=minbase "$1" "$pristine.part" >"$scratch/debootstrap.log"
    mv "$pristine.part" "$pristine"
  fi
  system=${2:-$scratch/$1}
  [[ -d $system ]] || cp -a "$pristine" "$system"
  mkdir -p "$system/checks"
  cp -r "$release/checks/." "$root/tests/fixtures" /etc/ssl/certs/ca-certificates.crt "$system/checks"
}

# Puts the tracked files in that system's /project. An earlier build there stays, and sees only what has changed.
copy_project() {
  install_packages rsync
  mkdir "$scratch/project"
  git -C "$root" ls-files -z | tar -C "$root" --null -T - -c | tar -C "$scratch/project" -x
  rsync -rlp --checksum --delete --exclude /build "$scratch/project/" "$system/project"
}

# inside COMMAND...: runs it in that system. Its mounts go with it.
inside() {
  # shellcheck disable=SC2016
  unshare --mount --mount-proc="$system/proc" sh -c 'mount -t devpts devpts "$0/dev/pts" && exec chroot "$0" "$@"' \
    "$system" env --chdir=/tmp -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin:/sbin:/bin \
    DEBIAN_FRONTEND=noninteractive PIP_CERT=/checks/ca-certificates.crt ${DISPLAY:+DISPLAY="$DISPLAY"} "$@"
}

install_inside() {
  inside apt-get update -qq
  inside apt-get install -y -qq --no-install-recommends -o Dpkg::Options::=--force-unsafe-io "$@" >"$scratch/apt.log"
}

# check_window PROGRAM PICTURE: opens the sample on a display of its own, and keeps a picture of the window.
check_window() (
  install_packages xvfb xdotool imagemagick
  Xvfb -displayfd 3 -screen 0 1440x900x24 3>"$scratch/display" 2>/dev/null &
  display=$!
  trap 'kill "$display"' EXIT
  until [[ -s $scratch/display ]]; do sleep 0.1; done
  DISPLAY=:$(<"$scratch/display")
  export DISPLAY
  rm "$scratch/display"
  inside "$1" --sample 2>"$scratch/window.log" &
  # The title names the sample once it is read.
  timeout 120 xdotool search --sync --onlyvisible --name 'image sample' >/dev/null || {
    cat "$scratch/window.log" >&2
    exit 1
  }
  sleep 3
  import -window root "$2"
)
