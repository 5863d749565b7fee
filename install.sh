#!/bin/sh
# Installs a release of plainstep, once its checksum has been checked.
#
#   sh install.sh [VERSION]    a tag such as v1.2.0; the default is the latest
#
# PLAINSTEP_INSTALL_DIR is where the program goes, and PLAINSTEP_RELEASES the address of a mirror.
set -eu

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

find_platform() {
  extension=tar.gz program=plainstep
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=darwin ;;
    MINGW* | MSYS* | CYGWIN*) system=windows extension=zip program=plainstep.exe ;;
    *) fail "there is no build for $(uname -s)" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) platform=$system-amd64 ;;
    aarch64 | arm64) platform=$system-arm64 ;;
    *) fail "there is no build for $(uname -m)" ;;
  esac
}

# download FOLDER NAME follows redirects, but none from https to http.
download() {
  curl --fail --silent --show-error --location --globoff --retry 2 --proto-redir "=https,${releases%%:*}" \
    --output "$work/$2" "$releases/$1/$2" || fail "can't download $releases/$1/$2"
}

checksum() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

main() {
  [ $# -le 1 ] || fail "give one version at most"
  version=${1:-latest}
  releases=${PLAINSTEP_RELEASES:-https://github.com/plainstep/plainstep/releases}
  releases=${releases%/}
  destination=${PLAINSTEP_INSTALL_DIR:-$HOME/.local/bin}
  case $version in
    latest) folder=latest/download ;;
    *[!0-9A-Za-z.-]* | [!v]*) fail "a version is a tag such as v1.2.0, or latest" ;;
    *) folder=download/$version ;;
  esac
  # The checksums come from the same place as the archive, so the way there must be safe.
  case $releases in
    https://* | file://* | http://127.0.0.1:* | http://localhost:*) ;;
    *) fail "PLAINSTEP_RELEASES must begin with https:// or file://" ;;
  esac
  has curl || fail "curl is needed"
  has sha256sum || has shasum || fail "sha256sum or shasum is needed"
  find_platform

  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' INT TERM
  download "$folder" SHA256SUMS
  # The list names the latest version, so a release that comes out meanwhile can't be mixed up with it.
  if [ "$version" = latest ]; then
    version=$(sed -n "s/^[0-9a-f]*  plainstep-\(v[0-9A-Za-z.-]*\)-$platform\.$extension\$/\1/p" "$work/SHA256SUMS" | head -n 1)
  fi
  name=plainstep-$version-$platform
  archive=$name.$extension
  expected=$(awk -v archive="$archive" '$2 == archive { print $1 }' "$work/SHA256SUMS")
  [ -n "$expected" ] || fail "the release lists no archive for $platform"
  download "download/$version" "$archive"
  [ "$(checksum "$work/$archive")" = "$expected" ] || fail "$archive does not match its checksum, so nothing was installed"

  if [ "$extension" = zip ]; then
    (cd "$work" && unzip -q "$archive" "$name/$program")
  else
    (cd "$work" && tar -xzf "$archive" "$name/$program")
  fi || fail "can't unpack $program from $archive"
  [ ! -d "$destination/$program" ] || fail "$destination/$program is a folder"
  # A rename replaces the program whole, even while it runs.
  staged=$destination/.$program.$$
  if ! { mkdir -p -- "$destination" && cp -- "$work/$name/$program" "$staged" && chmod 755 "$staged" && mv -f -- "$staged" "$destination/$program"; }; then
    rm -f -- "$staged"
    fail "can't write to $destination; name another folder in PLAINSTEP_INSTALL_DIR"
  fi
  printf 'Installed plainstep %s in %s\n' "$version" "$destination"
  case :$PATH: in
    *:"$destination":*) ;;
    *) echo "That folder is not on your PATH." ;;
  esac
}

# Nothing has run before this line, so a script that arrives in part does nothing.
main "$@"
