"""decon with its defaults, in its own environment. Prints its seconds, without imports.

python decon_peer.py CORPUS_FOLDER TESTS_FOLDER REPORT_FOLDER
"""

import sys
import time

import decon

began = time.perf_counter()
decon.detect(decon.Config(*sys.argv[1:]))
print(time.perf_counter() - began)
