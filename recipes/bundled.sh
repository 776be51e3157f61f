#!/usr/bin/env bash
# Trains the bundled model: recipes/bundled.sh DATA DICTIONARIES WORK [MINUTES]
# DATA holds the corpora of the model card. DICTIONARIES holds edict, enamdict and wn-data-jpn.tab.
# The model is written to WORK/fifth. Run it again to resume, or with more MINUTES to extend that
# stage.
set -euo pipefail
data=$1 dictionaries=$2 work=$3 minutes=${4:-55}
here=$(dirname "$0")

# Each corpus with its weight in the five stages. Temples and software manuals are kept from
# colouring everyday text.
mixture=(
  "$data/tatoeba/train.tsv.xz" 1 1 1.1 1.15 1.15
  "$data/kyoto/train.tsv.xz" 0.14 0.24 0.24 0.3 0.24
  "$data/alt/train.tsv.xz" 1 1 0.6 0.5 0.5
  "$data/jec/train.tsv" 1 1 0.7 0.5 0.4
  "$data/more/pawsx.tsv.xz" 0.5 0.5 0.3 0.25 0.2
  "$data/more/pud.tsv.xz" 1 1 0.7 0.6 0.5
  "$data/more/copa.tsv.xz" 1 1 0.7 0.5 0.4
  "$data/more/mgsm.tsv.xz" 1 1 0.7 0.5 0.4
  "$data/more/opensource-guide.tsv.xz" 1 1 0.7 0.5 0.4
  "$data/more/rust-book.tsv.xz" 0.4 0.6 0.4 0.3 0.2
  "$data/more/python-docs.tsv.xz" 0.08 0.15 0.1 0.08 0.05
  "$data/more/storybooks.tsv.xz" 0 1 0.7 0.5 0.4
  "$work/made/entries.tsv" 0 0.6 0.3 0.3 0.25
  "$work/made/lists.tsv" 0 0.2 0.07 0.05 0.03
  "$work/made/everyday.tsv" 0 0.22 0.1 0.1 0.06
  "$work/made/news.tsv" 0 0.2 0.12 0.1 0.06
  "$work/made/wordnet.tsv" 0 0 0.8 0.75 0.6
  "$work/made/joined.tsv" 0 0 0.2 0.2 0.12
  "$work/made/phrases.tsv" 0 0 3 2 2
  "$work/made/written.tsv" 0 0 0 0 2.5
  "$work/made/varied.tsv" 0 0 0 0 0.25
)

stage() {
  local column=$1 program=$2 corpora=() i
  shift 2
  for ((i = 0; i < ${#mixture[@]}; i += 6)); do
    [[ ${mixture[i + column]} == 0 ]] || corpora+=("${mixture[i]}" --weight "${mixture[i + column]}")
  done
  $program train "${corpora[@]}" --dev "$work/dev.tsv" "$@"
}

mkdir -p "$work"
{ awk 'NR % 5 == 0' "$data/tatoeba/dev.tsv"; awk 'NR % 10 == 0' "$data/alt/dev.tsv"; } |
  cut -f 1,2 >"$work/dev.tsv"
[[ -f $work/made/news.tsv ]] || python "$here/augment.py" "$data" "$dictionaries" "$work/made"
[[ -f $work/made/phrases.tsv ]] || python "$here/general.py" "$data" "$dictionaries" "$work/made"
[[ -f $work/made/varied.tsv ]] || python "$here/prose.py" "$data" "$dictionaries" "$work/made"
[[ -f $work/first/model.json ]] || stage 1 yakusu --out "$work/first" --minutes 100
[[ -f $work/second/model.json ]] || stage 2 yakusu --from "$work/first" --out "$work/second" \
  --config "$here/second.toml" --minutes 130
both="torchrun --nproc-per-node 2 --master-addr 127.0.0.1 --no-python yakusu"
[[ -f $work/third/model.json ]] || stage 3 "$both" --from "$work/second" --out "$work/third" \
  --config "$here/third.toml" --seed 3 --minutes 128
[[ -f $work/fourth/model.json ]] || stage 4 "$both" --from "$work/third" --out "$work/fourth" \
  --config "$here/fourth.toml" --seed 4 --minutes 70
stage 5 "$both" --from "$work/fourth" --out "$work/fifth" \
  --config "$here/fifth.toml" --seed 5 --minutes "$minutes"
python "$here/lexicon.py" "$work/fifth" "$dictionaries" "$data"/{tatoeba,alt,kyoto}/train.tsv.xz \
  "$work"/made/{wordnet,written}.tsv
