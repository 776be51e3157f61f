"""A toy language that a tiny model learns in seconds: word for word, in reverse order."""

import random
import string

WORDS = {
    "猫": "cat", "犬": "dog", "鳥": "bird", "魚": "fish", "山": "hill", "川": "river",
    "空": "sky", "花": "flower", "雨": "rain", "星": "star", "海": "sea", "森": "wood",
}  # fmt: skip

TINY = """
width = 48
inner_width = 96
encoder_layers = 1
decoder_layers = 1
batch_tokens = 256
batches_per_step = 1
dropout = 0.0
source_vocabulary = 310
target_vocabulary = 400
"""


def toy_pairs(count, seed=0):
    """`count` pairs with distinct sources."""
    rng, pairs = random.Random(seed), {}
    while len(pairs) < count:
        words = rng.sample(list(WORDS), rng.randint(2, 5))
        pairs["".join(words) + "。"] = " ".join(WORDS[word] for word in reversed(words)) + "."
    return list(pairs.items())


def write_pairs(path, pairs):
    path.write_text("".join(f"{japanese}\t{english}\n" for japanese, english in pairs), "utf-8")
    return path


# Letters and numbers that both languages write alike, which the model learns to copy.
COPIED = [*map(str, range(31, 50)), *string.ascii_uppercase[1:18]]


def copying_pairs(count, seed):
    rng, pairs = random.Random(seed), []
    for _ in range(count):
        words = rng.sample(list(WORDS), rng.randint(0, 2))
        words.insert(rng.randint(0, len(words)), rng.choice([*COPIED, *WORDS]))
        english = " ".join(WORDS.get(word, word) for word in reversed(words))
        pairs.append((" ".join(words) + "。", english + "."))
    return pairs
