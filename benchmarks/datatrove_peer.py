"""datatrove's stages, on every core, in its own environment. Prints their seconds, without imports.

python datatrove_peer.py documents|near|passages FOLDER WORK
"""

import os
import sys
import time

from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.dedup import exact_dedup, minhash, sentence_dedup
from datatrove.pipeline.readers import JsonlReader, ParquetReader
from datatrove.pipeline.writers import JsonlWriter, ParquetWriter
from datatrove.utils.text import TextNormConfig
from datatrove.utils.word_tokenizers import WhitespaceTokenizer

CORES = len(os.sched_getaffinity(0))
PACKINGS = {"jsonl": None, "gz": "gzip", "zst": "zstd"}


class Splitter(WhitespaceTokenizer):
    """Far quicker than its usual spaCy, and it gives the tokens that we are given."""

    def word_tokenize(self, text: str) -> list[str]:
        return text.split()


def text_of(document: Document) -> str:
    return document.text


def row_of(_: ParquetWriter, document: Document) -> dict:
    return {"id": document.id, "text": document.text}


def documents(signatures: str, copies: str) -> tuple:
    """The step that signs; those that find copies, with their tasks; and the one that removes."""
    config = exact_dedup.ExactDedupConfig(text_of)
    return (
        exact_dedup.ExactDedupSignature(signatures, config=config, finder_workers=CORES),
        [(exact_dedup.ExactFindDedups(signatures, copies, config=config), CORES)],
        exact_dedup.ExactDedupFilter(copies, config=config),
    )


def near(signatures: str, copies: str) -> tuple:
    """Nine bands of 13 rows put its threshold nearest to 0.8, with as few hashes as its default."""
    as_given = TextNormConfig(False, False, False, False, False)
    config = minhash.MinhashConfig(num_buckets=9, hashes_per_bucket=13, norm_config=as_given)
    return (
        minhash.MinhashDedupSignature(signatures, config, Splitter()),
        [
            (minhash.MinhashDedupBuckets(signatures, f"{copies}-pairs", config=config), 9),
            (minhash.MinhashDedupCluster(f"{copies}-pairs", copies, config=config), 1),
        ],
        minhash.MinhashDedupFilter(copies),
    )


def passages(signatures: str, copies: str) -> tuple:
    """Runs of three lines, which is quicker than finding sentences."""
    config = sentence_dedup.SentDedupConfig(
        split_sentences=False, min_doc_words=0, min_num_sentences=0
    )
    return (
        sentence_dedup.SentenceDedupSignature(signatures, config=config, finder_workers=CORES),
        [(sentence_dedup.SentenceFindDedups(signatures, copies, config=config), CORES)],
        sentence_dedup.SentenceDedupFilter(copies, config=config),
    )


def main(kind: str, folder: str, work: str) -> None:
    steps = {"documents": documents, "near": near, "passages": passages}[kind]
    sign, finders, remove = steps(f"{work}/signatures", f"{work}/copies")
    names = os.listdir(folder)
    if (ending := names[0].rpartition(".")[2]) == "parquet":
        import pyarrow.parquet  # noqa: F401 - or else each of its processes would

        reader, writer = ParquetReader, ParquetWriter(f"{work}/out", adapter=row_of)
    else:
        reader, writer = JsonlReader, JsonlWriter(f"{work}/out", compression=PACKINGS[ending])
    stages = [
        ([reader(folder), sign], len(names)),
        *(([finder], tasks) for finder, tasks in finders),
        ([reader(folder), remove, writer], len(names)),
    ]
    began = time.perf_counter()
    for number, (steps, tasks) in enumerate(stages):
        logs, workers = f"{work}/logs/{number}", min(tasks, CORES)
        LocalPipelineExecutor(steps, tasks, workers, logging_dir=logs, start_method="fork").run()
    print(time.perf_counter() - began)


if __name__ == "__main__":
    main(*sys.argv[1:])
