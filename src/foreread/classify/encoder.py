"""Texts to unit vectors, with a sentence encoder in ONNX format."""

import hashlib
import logging
import os
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foreread.batches import cores
from foreread.classify.vector_cache import VectorCache
from foreread.errors import ForereadError
from foreread.progress import track

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256  # 128 is twice as fast, but ranked new papers a little worse
_CHARACTERS_A_TOKEN = 20  # a generous bound, so that a book pasted as an abstract is not tokenised whole
_TEXTS_A_SAVE = 512
_TOKENIZER = "tokenizer.json"
_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")

logger = logging.getLogger(__name__)


class Encoder:
    """A model from a folder or from Hugging Face, which is asked only if the model is not yet here."""

    _carried: tuple[str, bytes] | None = None  # the tokenizer and the network, in a copy sent to a worker

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        folder = Path(model).expanduser()
        is_local = folder.is_dir() or folder.is_absolute() or model.startswith(".")
        self._folder = _checked(folder.resolve()) if is_local else _from_hub(model)
        self.model = str(self._folder) if is_local else model
        self._network_file = next(file for name in _NETWORKS if (file := self._folder / name).is_file())
        content = hashlib.sha256(self._network_file.read_bytes())
        content.update((self._folder / _TOKENIZER).read_bytes())
        self.key = f"{content.hexdigest()[:16]}-{MAX_TOKENS}"

    def __getstate__(self) -> dict[str, Any]:
        """A worker may not see this machine's disk, so a copy carries the model's files."""
        files = self._tokenizer_text(), self._network_file.read_bytes()
        return {"model": self.model, "key": self.key, "_folder": str(self._folder), "_carried": files}

    def check(self) -> None:
        """Raise ForereadError unless the model runs and is a text encoder."""
        try:
            list(self._encode_all(["A first text"]))
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise self._unusable() from error

    def _tokenizer_text(self) -> str:
        return (self._folder / _TOKENIZER).read_text(encoding="utf-8")

    def _unusable(self) -> ForereadError:
        return ForereadError(f"The model in {self._folder} is damaged or no encoder; delete or replace it.")

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Texts × dimensions. Each text is encoded once ever, and an interrupted run keeps what it did."""
        if not texts:
            return self.vectors([""])[:0]
        cache = VectorCache(self.key, usable=not self._carried)  # a worker keeps nothing on its disk
        distinct = dict.fromkeys(texts)
        known = cache.get(distinct)
        missing = [text for text in distinct if text not in known]
        unsaved: dict[str, bytes] = {}
        try:
            with closing(self._encode_all(missing)) as encoded:
                for text, vector in zip(track(missing, "Encoding texts"), encoded, strict=True):
                    known[text] = unsaved[text] = vector
                    if len(unsaved) == _TEXTS_A_SAVE:
                        cache.put(unsaved)
                        unsaved.clear()
        finally:
            if unsaved:
                cache.put(unsaved)
        halves = np.frombuffer(b"".join(known[text] for text in texts), dtype="<f2")
        vectors = halves.reshape(len(texts), -1).astype(np.float32)
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        return vectors

    def _encode_all(self, texts: Sequence[str]) -> Generator[bytes, None, None]:
        # One text a call and one call a core. An 8-bit network scales its activations by the whole batch,
        # so batches would make a vector depend on its batch mates, and they are no faster.
        if not texts:
            return
        tokenizer, network = self._runtime
        inputs = [node.name for node in network.get_inputs()]

        def encode(text: str) -> bytes:
            head = text[: MAX_TOKENS * _CHARACTERS_A_TOKEN].encode("utf-8", "replace").decode("utf-8")
            ids = np.array([tokenizer.encode(head).ids], dtype=np.int64)
            feed = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            states = network.run(None, {name: feed[name] for name in inputs})[0]
            mean = states.reshape(-1, states.shape[-1]).mean(axis=0)
            return bytes((mean / np.linalg.norm(mean)).astype("<f2").tobytes())

        with ThreadPoolExecutor(cores()) as pool:
            for start in range(0, len(texts), _TEXTS_A_SAVE):
                yield from pool.map(encode, texts[start : start + _TEXTS_A_SAVE])

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            # ONNX Runtime takes a path in UTF-8, whatever the locale.
            words, source = self._carried or (
                self._tokenizer_text(),
                os.fsencode(self._network_file).decode(),
            )
            tokenizer = Tokenizer.from_str(words)
            tokenizer.padding = None
            tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
            network = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
            return tokenizer.compile(), network
        except Exception as error:
            raise self._unusable() from error


def _is_complete(folder: Path) -> bool:
    return (folder / _TOKENIZER).is_file() and any((folder / name).is_file() for name in _NETWORKS)


def _checked(folder: Path) -> Path:
    if not _is_complete(folder):
        raise ForereadError(f"{folder} is not a model: give a folder with {_TOKENIZER} and {_NETWORKS[1]}.")
    return folder


def _from_hub(model: str) -> Path:
    import huggingface_hub as hub
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        cached = hub.try_to_load_from_cache(model, _TOKENIZER)
        if isinstance(cached, str) and _is_complete(Path(cached).parent):
            return Path(cached).parent
        folder = Path(hub.hf_hub_download(model, _TOKENIZER)).parent
        logger.info("Downloading the text model %s from Hugging Face; this happens once.", model)
        try:
            hub.hf_hub_download(model, _NETWORKS[0])
        except RemoteEntryNotFoundError:
            hub.hf_hub_download(model, _NETWORKS[1])
        return folder
    except Exception as error:  # the client passes on the errors of whichever HTTP library it uses
        raise ForereadError(
            f"Cannot get the model {model} from Hugging Face: check the name and the connection, "
            "or run `foreread classifier use semantic --model FOLDER`."
        ) from error
