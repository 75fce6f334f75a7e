import pytest

import mmmonkey


@pytest.fixture(params=["files", "index"])
def way(request):
    return request.param


@pytest.fixture
def cleaned(way):
    """Cleans some files, either as they are or through their index."""

    def clean(corpus, out, reading=None, **options):
        reading = {"unit": "word"} | (reading or {})
        if way == "files":
            return mmmonkey.clean(corpus, out, overwrite=True, **reading, **options)
        mmmonkey.build(corpus, "corpus.mmk", **reading)
        return mmmonkey.clean(mmmonkey.open("corpus.mmk"), out, overwrite=True, **options)

    return clean


@pytest.fixture
def small_steps(monkeypatch):
    """Chooses sizes at which a small corpus takes many batches, windows and frames."""

    def choose(rng):
        for name, sizes in {
            "text.batch.BATCH_SIZE": [64, 300, 1 << 18],
            "index.records.document_window.MOST_POSITIONS": [7, 61, 1 << 17],
            "index.records.document_window.MOST_OUTLINE": [50, 1 << 18],
            "index.records.kept_positions.STEP": [3, 1000],
            "storage.outline.FRAME_SIZE": [37, 1 << 20],
            "cleaning.rules.near_duplicates.SLAB": [4, 1 << 13],
            "cleaning.rules.near_duplicates.GROUP": [10, 1 << 17],
            "cleaning.rules.duplicates.FIRST_SLOTS": [2, 1 << 10],
            "cleaning.writers.parquet_writer.ROW_GROUP": [100, 1 << 24],
        }.items():
            monkeypatch.setattr(f"mmmonkey.{name}", rng.choice(sizes))

    return choose
