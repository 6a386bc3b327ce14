# The paper's five networks. Each URL is pinned to a commit, and each file to its sha256.
# All but yeast are copies of files at https://websites.umich.edu/~mejn/netdata/.
# `vertices` only sizes the jobs.
karate:
  label: Karate
  credit: Karate club; Zachary (1977)
  terms: Free for scientific use
  file: karate.gml
  url: https://raw.githubusercontent.com/igraph/igraph/b9b573902ccbe393a78252ab5e94c7876ed92597/examples/simple/karate.gml
  sha256: f05e321c94b00a5cceab44671a65c34632aac7b152479ba619354be149ba8beb
  vertices: 34
celegans:
  label: C. elegans
  credit: C. elegans neurons; White et al. (1986), compiled by Watts and Strogatz (1998)
  terms: Free for scientific use
  file: celegansneural.gml
  url: https://raw.githubusercontent.com/igraph/igraph/b9b573902ccbe393a78252ab5e94c7876ed92597/examples/simple/celegansneural.gml
  sha256: bd26151dbdf6cca2f947883b493f8867d5be7dad4b1a2c358954d32ad7083eba
  vertices: 297
polblogs:
  label: Political blogs
  credit: Political blogs, largest component; Adamic and Glance (2005)
  terms: Free for scientific use
  file: polblogs.gml.zip
  url: https://raw.githubusercontent.com/gephi/gephi.github.io/eb321fda2d070646e0f3d1b53be820894bb6871d/datasets/polblogs.gml.zip
  sha256: 23c73e57b6f3364bee8a01e390c3ae2758cd0ce54fe9fb2eb82f62d835194016
  vertices: 1222
yeast:
  label: Yeast proteins
  credit: Yeast protein interactions; von Mering et al. (2002), from the R package igraphdata
  terms: CC BY-SA 4.0
  file: yeast.rda
  url: https://raw.githubusercontent.com/cran/igraphdata/deedc8a65d0f789342a17f3b06a356b50a99c4d6/data/yeast.rda
  sha256: f6e343953381116a9375a47a9ce1f52cf6ecdd9b00ab051e91a5186d7ad75b51
  vertices: 2617
arxiv:
  label: arXiv
  credit: arXiv cond-mat co-authorship, 1995-1999; Newman (2001)
  terms: Free for scientific use
  file: cond-mat.zip
  url: https://raw.githubusercontent.com/qinyuenlp/CommunityDetection/8bc22634570438922e3660f147bf9069ff6ffb6d/data/cond-mat.zip
  sha256: fa6d8b9e384a44a0261bb5b4925e2d577c40a1a159575a724b71f7a3495c0ec2
  vertices: 16726
