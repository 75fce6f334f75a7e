project(
  'mmmonkey',
  'c',
  'cython',
  meson_version: '>=1.4',
  default_options: ['buildtype=release', 'b_ndebug=if-release'],
)

fs = import('fs')
python = import('python').find_installation(pure: false)

# Files are chosen by their endings, so a work tree's leftovers are never installed.
# Meson looks for new ones only when it is set up.
sources = run_command(
  python,
  '-c',
  '''
from pathlib import Path
kinds = (".pyx", ".pxd", ".py", ".pyi", ".typed", ".css", ".html", ".js", ".svg")
print(*sorted(p.as_posix() for p in Path("mmmonkey").rglob("[!.]*") if p.suffix in kinds))
''',
  check: true,
).stdout().split()

add_project_arguments(
  # Sums of a damaged file's numbers may overflow, and must then stay within what is checked.
  meson.get_compiler('c').get_supported_arguments('-fwrapv'),
  # A tight loop can take twice as long if an unrelated change moves it.
  meson.get_compiler('c').get_supported_arguments('-falign-loops=32'),
  language: 'c',
)

cython = [meson.get_compiler('cython').cmd_array(), '-3']
directives = [
  '-Xboundscheck=False,wraparound=False,cdivision=True,initializedcheck=False',
  '-Xauto_pickle=False,autotestdict=False,emit_code_comments=False',
]

# Cython's own helpers, such as memory views, are compiled once for all the modules.
python.extension_module(
  '_cyutility',
  custom_target(output: '_cyutility.c', command: [cython, '--generate-shared=@OUTPUT@']),
  subdir: 'mmmonkey/support',
  install: true,
)

kernels = []
declarations = []
foreach source : sources
  if source.endswith('.pyx')
    kernels += source
  elif source.endswith('.pxd')
    declarations += source
  else
    python.install_sources(source, preserve_path: true)
  endif
endforeach

# Starting Cython takes as long as translating a module does, so each process translates several.
batches = 8
foreach number : range(batches)
  batch = []
  outputs = []
  foreach place : range(number, kernels.length(), batches)
    batch += kernels[place]
    outputs += fs.stem(kernels[place]) + '.c'
  endforeach
  translated = custom_target(
    input: batch,
    output: outputs,
    depend_files: declarations,
    command: [cython, directives, '--shared=mmmonkey.support._cyutility', '-o', '@OUTDIR@', '@INPUT@'],
  )
  foreach place : range(batch.length())
    python.extension_module(
      fs.stem(batch[place]),
      translated[place],
      include_directories: 'mmmonkey/support',
      subdir: fs.parent(batch[place]),
      install: true,
    )
  endforeach
endforeach
