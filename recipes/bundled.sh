#!/usr/bin/env bash
# Trains the bundled model: recipes/bundled.sh DATA DICTIONARIES WORK [MINUTES] [more options]
# DATA holds the corpora of the model card, and DICTIONARIES holds edict and enamdict. The model
# is written to WORK/second. Run it again to resume, or with more MINUTES to extend that stage.
set -euo pipefail
data=$1 dictionaries=$2 work=$3 minutes=${4:-130}
shift $(($# < 4 ? 3 : 4))
here=$(dirname "$0")

# Each corpus with its weight in the first stage and in the second. Temples and software manuals
# are kept from colouring everyday text.
mixture=(
  "$data/tatoeba/train.tsv.xz" 1 1
  "$data/kyoto/train.tsv.xz" 0.14 0.24
  "$data/alt/train.tsv.xz" 1 1
  "$data/jec/train.tsv" 1 1
  "$data/more/pawsx.tsv.xz" 0.5 0.5
  "$data/more/pud.tsv.xz" 1 1
  "$data/more/copa.tsv.xz" 1 1
  "$data/more/mgsm.tsv.xz" 1 1
  "$data/more/opensource-guide.tsv.xz" 1 1
  "$data/more/rust-book.tsv.xz" 0.4 0.6
  "$data/more/python-docs.tsv.xz" 0.08 0.15
  "$data/more/storybooks.tsv.xz" 0 1
  "$work/made/entries.tsv" 0 0.6
  "$work/made/lists.tsv" 0 0.2
  "$work/made/everyday.tsv" 0 0.22
  "$work/made/news.tsv" 0 0.2
)

stage() {
  local column=$1 corpora=() i
  shift
  for ((i = 0; i < ${#mixture[@]}; i += 3)); do
    [[ ${mixture[i + column]} == 0 ]] || corpora+=("${mixture[i]}" --weight "${mixture[i + column]}")
  done
  yakusu train "${corpora[@]}" --dev "$work/dev.tsv" "$@"
}

mkdir -p "$work"
{ awk 'NR % 5 == 0' "$data/tatoeba/dev.tsv"; awk 'NR % 10 == 0' "$data/alt/dev.tsv"; } |
  cut -f 1,2 >"$work/dev.tsv"
[[ -f $work/first/model.json ]] || stage 1 --out "$work/first" --minutes 100 "$@"
[[ -f $work/made/news.tsv ]] || python "$here/augment.py" "$data" "$dictionaries" "$work/made"
stage 2 --from "$work/first" --config "$here/bundled.toml" --out "$work/second" \
  --minutes "$minutes" "$@"
