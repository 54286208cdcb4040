#!/bin/sh
# Installs software GPU drivers on Debian and Ubuntu. See docs/drivers.md.
set -eu

usage() {
    cat <<'END'
Usage: scripts/drivers.sh             Install the software drivers, and print how to select each
       scripts/drivers.sh COMMAND...  Install one if there is no adapter, and then run COMMAND

It installs with apt-get, as root or through sudo.
END
}

lavapipe='libvulkan1 mesa-vulkan-drivers'
llvmpipe='libegl1 libegl-mesa0 libgl1-mesa-dri'
# Debian's Chromium carries SwiftShader. Ubuntu has no such package.
swiftshader='chromium-common'

fail() {
    echo "drivers.sh: $*" >&2
    exit 2
}

# Prints the path of a library whose name matches the pattern, or fails.
library() {
    PATH=$PATH:/usr/sbin:/sbin ldconfig -p 2>/dev/null |
        awk -v name="^$1" '$1 ~ name { print $NF; found = 1; exit } END { exit !found }'
}

has() {
    library "$1" >/dev/null
}

# A hardware driver counts only if there is a device for it.
has_device() {
    for device in /dev/dri/renderD* /dev/nvidia0; do
        [ -r "$device" ] && return
    done
    return 1
}

has_vulkan() {
    has libvulkan.so.1 || return
    has libvulkan_lvp || { has_device && has '(libvulkan_|libGLX_nvidia)'; }
}

has_gl() {
    has libEGL.so.1 || return
    has_device && has libEGL_nvidia && return
    mesa=$(library libEGL_mesa) && [ -e "${mesa%/*}/dri/swrast_dri.so" ]
}

# apt-get gets neither our input nor our output, which belong to the command.
apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
        apt-get -qq -o DPkg::Lock::Timeout=120 "$@"
    [ "$(id -u)" = 0 ] || set -- sudo "$@"
    "$@" </dev/null >&2
}

update_lists() {
    command -v apt-get >/dev/null ||
        fail "there is no apt-get: install this system's package of Mesa's Vulkan drivers"
    [ "$(id -u)" = 0 ] || command -v sudo >/dev/null ||
        fail "there is no sudo: as root, run apt-get update && apt-get install -y $lavapipe"
    # One dead repository fails the update, and may have nothing to do with Mesa.
    apt_get update || echo 'drivers.sh: apt-get update failed; trying the old lists' >&2
}

install_packages() {
    # shellcheck disable=SC2086 # A list of names.
    apt_get install -y --no-install-recommends --no-upgrade $1 || fail "could not install $1"
}

install_all() {
    update_lists
    install_packages "$lavapipe $llvmpipe"
    selections='  lavapipe (Vulkan)     WGPU_ADAPTER_NAME=lavapipe
  llvmpipe (GL)         WGPU_BACKEND=gl'
    if apt-cache show "$swiftshader" 2>/dev/null | grep -q '^Package:'; then
        install_packages "$swiftshader"
        selections="$selections
  SwiftShader (Vulkan)  VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json WGPU_ADAPTER_NAME=swiftshader"
    fi
    printf 'To select a driver, put its settings before a command:\n%s\n' "$selections"
}

case ${1-} in
-h | --help) usage && exit ;;
--) shift ;;
-*) usage >&2 && exit 2 ;;
esac

if [ $# = 0 ]; then
    install_all
    exit
fi
if ! has_vulkan && ! has_gl; then
    echo 'drivers.sh: this machine has no adapter; installing lavapipe' >&2
    update_lists
    install_packages "$lavapipe"
fi
exec "$@"
