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
  sed -i -E "0,/^$2 = [0-9a-z]+/s//$2 = $3/" "assets/$1.toml"
}

git init --quiet --initial-branch main
cp -r "$project/game/assets" assets
# The game is compiled already, so these commits need no build. Its source is for profiles to name.
mkdir game
cp -r "$project"/game/{bench,engine,scenes,world,main.cpp} game
ln -s "$lanternfall" lanternfall
sed -e '/^build = /d' -e 's|^run = .*|run = "./lanternfall --bench-serve --assets assets"|' \
  -e 's/^scenes = .*/scenes = ["horde", "title", "pause"]/' \
  -e 's/^entities = .*/entities = [100, 10000]/' -e 's/^sizes = .*/sizes = ["160x90"]/' \
  -e 's/^warmup_frames = 12/warmup_frames = 6/' \
  -e 's/^frames = 48/frames = 14/' \
  "$project/perf.toml" >perf.toml
commit "Light the lantern"
git tag v1.0

set_key tuning health 120
commit "Give the keeper more health"

set_key settings baked_noise false
set_key settings selective_bars false
commit "Compute the storm exactly, and show every health bar"

set_key tuning cooldown_ticks 34
commit "Pulse a little sooner"

set_key settings baked_noise true
set_key settings selective_bars true
commit "Bake the storm and hide idle bars again"

set_key settings still_pause false
set_key settings packed_backdrops false
commit "Simplify the menus"

rm assets/sprites/skitter.toml
commit "Delete metadata that looked unused"

set_key settings still_pause true
set_key settings packed_backdrops true
commit "Keep the pause still and the backdrops packed again"

git checkout --quiet HEAD~2 -- assets/sprites/skitter.toml
commit "Restore the skitter's metadata"

sed -i 's/^ticks_per_frame = .*/ticks_per_frame = 8/' assets/sprites/wraith.toml
commit "Flutter the wraith's hem faster"

set_key settings split_horde false
commit "Keep each enemy in one plain record"

set_key tuning health 110
commit "Take some of that health back"
