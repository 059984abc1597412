#!/usr/bin/env bash
# Puts a `godot` in PREFIX/bin. Debian 12 has no Godot 4, so this unpacks unstable's, with the
# libraries that it needs, and installs nothing.
set -euo pipefail
mkdir -p "${1:?usage: get-godot.sh PREFIX}"
prefix=$(realpath "$1")
root=$prefix/godot
apt_state=$(mktemp -d)
trap 'rm -rf "$apt_state"' EXIT

# shellcheck disable=SC2016 # The variable is apt's.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" \
  >"$apt_state/sources.list"
mkdir -p "$apt_state"/{lists,archives}/partial "$apt_state/none" "$root" "$prefix/bin"
touch "$apt_state/status"
apt=(apt-get -qq -o "Dir::State=$apt_state" -o "Dir::State::status=$apt_state/status"
  -o "Dir::Cache=$apt_state" -o "Dir::Etc::sourcelist=$apt_state/sources.list"
  -o "Dir::Etc::sourceparts=$apt_state/none" -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" install --yes --download-only --no-install-recommends godot
for package in "$apt_state"/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done

# It needs a newer C library than ours, and so that library's loader.
loader=$(find "$root/usr/lib" -type f -name 'ld-linux*' -print -quit)
printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' \
  "$loader" "${loader%/*}:${loader%/*}/pulseaudio" "$root/usr/bin/godot" >"$apt_state/godot"
bash "$apt_state/godot" --version
install "$apt_state/godot" "$prefix/bin/godot"
