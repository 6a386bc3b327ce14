# One machine: all its cores, and no more jobs at once than its memory holds.
__use_yte__: true
__definitions__:
  - import os

cores: all
resources:
  mem_mb: ?int(0.9 * os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e6)
