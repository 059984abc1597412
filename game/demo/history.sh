#!/usr/bin/env bash
# Makes a git repository whose commits change Lanternfall's assets and settings: some harmless,
# some real regressions, and their fixes. The newest regression is left unfixed.
#
#   history.sh PATH_TO_LANTERNFALL NEW_FOLDER
set -euo pipefail
lanternfall=$(realpath "$1")
project=$(realpath "$(dirname "$0")/../..")
mkdir "$2"
cd "$2"

# The user's own settings may want to sign these commits, or run hooks on them.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
commit() {
  git add --all
  git -c user.name="perfd demo" -c user.email= commit --quiet --message "$1"
}
# Sets the first key of that name.
set_key() {
  sed -i -E "0,/^$2 = [0-9]+/s//$2 = $3/" "assets/$1.toml"
}

git init --quiet --initial-branch main
cp -r "$project/game/assets" assets
# The game is compiled already, so these commits need no build.
ln -s "$lanternfall" lanternfall
sed -e '/^build = /d' -e 's|^run = .*|run = "./lanternfall --bench-serve --assets assets"|' \
  "$project/perf.toml" >perf.toml
commit "Light the lantern"

set_key tuning health 120
commit "Give the keeper more health"

set_key settings render_scale 2
commit "Supersample the scene"

set_key tuning cooldown_ticks 34
commit "Pulse a little sooner"

set_key settings render_scale 1
commit "Render at the window's size again"

set_key settings rain_drops 150
commit "Thin the rain"

rm assets/sprites/skitter.toml
commit "Delete metadata that looked unused"

set_key tuning attack_cooldown_ticks 55
commit "Slow the horde's attacks"

git checkout --quiet HEAD~2 -- assets/sprites/skitter.toml
commit "Restore the skitter's metadata"

sed -i 's/^ticks_per_frame = .*/ticks_per_frame = 8/' assets/sprites/wraith.toml
commit "Flutter the wraith's hem faster"

set_key tuning crowd_passes 6
commit "Make crowds overlap less"

set_key tuning health 110
commit "Take some of that health back"
