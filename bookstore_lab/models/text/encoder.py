"""A pretrained sentence encoder, run with ONNX Runtime. It needs the extra `embeddings`."""

import hashlib
import json
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import regex
from joblib import cpu_count

from bookstore_lab import progress
from bookstore_lab.errors import InputError, quoted

EXAMPLE = "Xenova/all-MiniLM-L6-v2"
TOKENIZER_FILE = "tokenizer.json"
# The first that exists is used. A quantised network is a quarter of the size, and quicker.
NETWORK_FILES = (
    *("onnx/model_quantized.onnx", "model_quantized.onnx"),
    *("onnx/model.onnx", "model.onnx"),
)
MOST_TOKENS = 128  # the rest of a longer text is not read
MOST_REMEMBERED = 2**17  # texts; choosing C and cross-validation meet each text several times
BATCH = 256  # texts between two steps of the progress bar

# Signs of a script that an encoder does not know, in a text's first SCRIPT_SAMPLE characters.
SCRIPT_SAMPLE = 1_000
UNKNOWN_SHARE = 0.3  # of the tokens
SPELLED_OUT, FEWEST_LETTERS = 0.7, 10  # tokens for each letter, in a text of that many letters
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_ONE_CHARACTER_WORDS = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


@dataclass(frozen=True)
class EncoderIdentity:
    """What a saved model keeps in place of a copy of its encoder."""

    name: str
    sha256: str
    width: int

    def load(self) -> "Encoder":
        encoder = load_encoder(self.name)
        if encoder.identity.sha256 != self.sha256:
            raise InputError(
                f"The encoder {quoted(self.name)} is not the one that this model was fitted with: "
                f"its checksum starts {encoder.identity.sha256[:12]}, not {self.sha256[:12]}.",
                "Give --embeddings a folder with the original encoder, or fit the model again.",
            )
        return encoder


class Encoder:
    def __init__(self, name: str, tokenizer_file: Path, network_file: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        definition, network = tokenizer_file.read_bytes(), network_file.read_bytes()
        tokenizer = Tokenizer.from_str(definition.decode())
        tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        settings = json.loads(definition)["model"]
        unknown = settings.get("unk_token")
        self._unknown = self._tokenizer.token_to_id(unknown) if unknown else settings.get("unk_id")

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the threads share out the texts instead
        options.log_severity_level = 4  # errors reach us as exceptions
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self._inputs = [needed.name for needed in self._session.get_inputs()]
        self._vector = lru_cache(MOST_REMEMBERED)(self._compute_vector)
        checksum = hashlib.sha256(definition + network).hexdigest()
        self.identity = EncoderIdentity(name, checksum, len(self._vector("a")))

    def encode(self, texts: Iterable[str]) -> np.ndarray:
        """One row of length 1 for each text."""
        texts = list(texts)
        vectors = np.empty((len(texts), self.identity.width), dtype=np.float32)
        computed = self._vector.cache_info().misses
        with ThreadPoolExecutor(cpu_count()) as threads:
            for start in range(0, len(texts), BATCH):
                batch = slice(start, start + BATCH)
                vectors[batch] = list(threads.map(self._vector, texts[batch]))
                if self._vector.cache_info().misses > computed:  # Remembered texts need no bar.
                    progress.report("Encoding the texts", min(batch.stop, len(texts)), len(texts))
        return vectors

    def remember(self, texts: Sequence[str]) -> None:
        """Encode them now, with one progress bar, so that later fits need not wait."""
        self.encode(texts[:MOST_REMEMBERED])

    def _compute_vector(self, text: str) -> np.ndarray:
        # Texts go one at a time: in a batch, a quantised network's rounding, and so a text's
        # topic, would depend on the other texts.
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        vector = np.atleast_2d(output).mean(axis=0)  # over the tokens
        return vector / np.linalg.norm(vector)

    def cannot_read(self, texts: Collection[str]) -> np.ndarray:
        """Which texts are in a script that the encoder does not know."""
        return np.array([self._is_foreign(text[:SCRIPT_SAMPLE]) for text in texts], dtype=bool)

    def _is_foreign(self, text: str) -> bool:
        if text.isascii():
            return False
        # Only letters are tried: an unknown emoji says nothing about the script.
        found = _LETTERS.findall(text)
        ids = self._tokenizer.encode(" ".join(found), add_special_tokens=False).ids
        if sum(token == self._unknown for token in ids) > UNKNOWN_SHARE * len(ids):
            return True
        # An encoder may know a script's letters but none of its words, and so spell them out.
        letters = len(unicodedata.normalize("NFD", "".join(found)))
        is_spelled_out = letters >= FEWEST_LETTERS and len(ids) > SPELLED_OUT * letters
        return is_spelled_out and not _ONE_CHARACTER_WORDS.search(text)


def load_encoder(name: str) -> Encoder:
    """From a folder, or else from Hugging Face, which keeps a copy for the next time."""
    if not all(map(find_spec, ["onnxruntime", "tokenizers", "huggingface_hub"])):
        raise InputError(
            "A sentence encoder needs libraries that are not installed.",
            'Install bookstore-lab[embeddings]. In its folder, run: pip install ".[embeddings]"',
        )
    if not Path(name).is_dir():
        return _open(name, *_download(name))
    folder = Path(name).resolve()
    networks = [folder / file for file in NETWORK_FILES if (folder / file).is_file()]
    if not networks or not (folder / TOKENIZER_FILE).is_file():
        raise _no_encoder(name)
    files = folder / TOKENIZER_FILE, networks[0]
    return _open(str(folder), *files, tuple(file.stat().st_mtime_ns for file in files))


@lru_cache(1)
def _open(name: str, tokenizer_file: Path, network_file: Path, modified: tuple = ()) -> Encoder:
    """`modified` is only part of the cache's key, so that changed files are read again."""
    try:
        return Encoder(name, tokenizer_file, network_file)
    except Exception as error:  # the two libraries' errors share no narrower class
        raise InputError(
            f"The encoder {quoted(name)} cannot be run: {quoted(error)}.",
            f"Give --embeddings a sentence encoder in ONNX form, such as {EXAMPLE}.",
        ) from error


@lru_cache
def _download(name: str) -> tuple[Path, Path]:
    from huggingface_hub import errors, hf_hub_download

    progress.report(f"Fetching {name}")
    try:
        for file in NETWORK_FILES:
            with suppress(errors.RemoteEntryNotFoundError):
                network = hf_hub_download(name, file)
                return Path(hf_hub_download(name, TOKENIZER_FILE)), Path(network)
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise InputError(
            f"{quoted(name)} is neither a folder nor a model that Hugging Face gives us.",
            f"Give --embeddings a folder, or a name such as {EXAMPLE}.",
        ) from error
    except OSError as error:
        raise InputError(
            f"The encoder {quoted(name)} could not be downloaded.",
            "Check the name and the network, or give --embeddings a folder that holds the encoder.",
        ) from error
    raise _no_encoder(name)


def _no_encoder(name: str) -> InputError:
    return InputError(
        f"{quoted(name)} holds no {TOKENIZER_FILE} with a model.onnx or onnx/model.onnx.",
        f"Give --embeddings a sentence encoder in ONNX form, such as {EXAMPLE}.",
    )
