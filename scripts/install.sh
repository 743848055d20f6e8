#!/bin/sh
# Installs dropbag and dropbag-server into $DROPBAG_INSTALL_DIRECTORY, by default ~/.local/bin.
# The release workflow replaces @RELEASE_URL@ with the address of the release's files.
set -eu
release_url=${DROPBAG_RELEASE_URL:-@RELEASE_URL@}
install_directory=${DROPBAG_INSTALL_DIRECTORY:-$HOME/.local/bin}

case $(uname -sm) in
    "Linux x86_64") platform=linux-x86_64 ;;
    "Linux aarch64") platform=linux-arm64 ;;
    "Darwin arm64") platform=macos-arm64 ;;
    "Darwin x86_64") platform=macos-x86_64 ;;
    *)
        echo "error: there is no download for $(uname -sm); use cargo install" >&2
        exit 1
        ;;
esac

archive=dropbag-$platform.tar.gz
download_directory=$(mktemp -d)
trap 'rm -rf "$download_directory"' EXIT
mkdir -p "$install_directory"
install_directory=$(cd "$install_directory" && pwd)
cd "$download_directory"
curl -fsSL -O "$release_url/$archive" -O "$release_url/$archive.sha256"
if command -v sha256sum >/dev/null; then
    sha256sum -c "$archive.sha256"
else
    shasum -a 256 -c "$archive.sha256"
fi
tar -xzf "$archive"
install -m 755 dropbag dropbag-server "$install_directory"

echo "Installed dropbag in $install_directory. Next: dropbag init training"
case :$PATH: in
    *:"$install_directory":*) ;;
    *) echo "Add $install_directory to your PATH first." ;;
esac
