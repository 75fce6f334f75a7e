"""datatrove's three stages, on every core, in its own environment.

python datatrove_peer.py documents|passages FOLDER WORK
"""

import os
import sys

from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.dedup import exact_dedup, sentence_dedup
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter


def text_of(document: Document) -> str:
    return document.text


def main(kind: str, folder: str, work: str) -> None:
    signatures, copies = f"{work}/signatures", f"{work}/copies"
    if kind == "documents":
        config = exact_dedup.ExactDedupConfig(text_of)
        sign, find = exact_dedup.ExactDedupSignature, exact_dedup.ExactFindDedups
        remove = exact_dedup.ExactDedupFilter
    else:  # runs of three lines, which is quicker than finding sentences
        config = sentence_dedup.SentDedupConfig(
            split_sentences=False, min_doc_words=0, min_num_sentences=0
        )
        sign, find = sentence_dedup.SentenceDedupSignature, sentence_dedup.SentenceFindDedups
        remove = sentence_dedup.SentenceDedupFilter
    files, cores = len(os.listdir(folder)), os.cpu_count()
    writer = JsonlWriter(f"{work}/out", compression=None)
    stages = [
        ([JsonlReader(folder), sign(signatures, config=config, finder_workers=cores)], files),
        ([find(signatures, copies, config=config)], cores),
        ([JsonlReader(folder), remove(copies, config=config), writer], files),
    ]
    for number, (steps, tasks) in enumerate(stages):
        logs = f"{work}/logs/{number}"
        LocalPipelineExecutor(steps, tasks, cores, logging_dir=logs, start_method="fork").run()


if __name__ == "__main__":
    main(*sys.argv[1:])
